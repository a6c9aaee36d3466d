"""hlosh with a real jaxlib. $HLOSH names the program, and the package hlosh must be importable."""

import functools
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path
from unittest import mock

import hlosh
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_num_cpu_devices", 4)


def miscompiled(v):
    w = v + 10
    return lax.dynamic_update_slice(w, w[:3], (1, 0, 0)).reshape(1, 4, 1)


def update(cache, row):
    return cache.at[3].set(row)


CACHE = jnp.zeros((16, 8)), jnp.ones(8)


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, **environment):
        environment = {**os.environ, "HLOSH_PYTHON": sys.executable, "JAX_PLATFORMS": "cpu", **environment}
        return subprocess.Popen([os.environ["HLOSH"], "--json", "--no-rc", "-i"], cwd=self.folder, env=environment,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)

    def answers(self, *commands, **environment):
        output = self.start(**environment).communicate("\n".join(commands) + "\n")[0]
        return [json.loads(line) for line in output.splitlines()]

    def lowered(self, function, *args, **options):
        (self.folder / "f.mlir").write_text(jax.jit(function, **options).lower(*args).as_text())
        return ":load f.mlir"


class StableHlo(InFolder):
    def test_each_form_loads(self):
        lowered = jax.jit(update).lower(*CACHE)
        text = lowered.as_text()
        forms = {"debug": lowered.as_text(debug_info=True).encode(),
                 "generic": lowered.compiler_ir().operation.get_asm(print_generic_op_form=True).encode(),
                 "bytecode": jax.export.export(jax.jit(update))(*CACHE).mlir_module_serialized,
                 "saved": ("\ufeffSee:\n```\n" + text + "```\n").replace("\n", "\r\n").encode()}
        for name, content in forms.items():
            (self.folder / name).write_bytes(content)
        answers = self.answers(*(line for name in forms for line in (f":load {name}", ":assert count op=scatter == 1")))
        self.assertEqual([answer.get("error") for answer in answers], [None] * 2 * len(forms))

    def test_lines_are_those_of_the_file(self):
        text = jax.jit(jnp.tanh).lower(1.0).as_text()
        (self.folder / "good").write_text(text)
        (self.folder / "bad").write_text("\n" + text.replace("stablehlo.tanh", "stablehlo.tan_h"))
        bad, _, found = self.answers(":load bad", ":load good", ":find op=tanh --by source")
        self.assertRegex(bad["error"], r"^bad:4:\d+: .*tan_h")
        self.assertEqual(found["rows"][0]["key"], "good:3")

    def test_partitions_and_layouts_are_restored(self):
        from jax.experimental.layout import Format, Layout

        split = jax.NamedSharding(jax.sharding.Mesh(np.array(jax.devices()), "d"), jax.P("d"))
        load = self.lowered(lambda x: (x @ x.T).T, np.ones((8, 4), "f"), in_shardings=Format(Layout((1, 0)), split))
        _, saved, check = self.answers(load, ":save -", ":xla check")
        self.assertIn("{(f32[8,4]{0,1})->f32[8,8]{1,0}}", saved["text"])
        self.assertIn("num_partitions=4", saved["text"])
        self.assertEqual(check["verdict"], "same")


class Child(InFolder):
    def test_it_imports_nothing_from_the_working_folder(self):
        for name in ("jax", "jaxlib", "json"):
            (self.folder / f"{name}.py").write_text("open('imported', 'w')")
        self.assertTrue(self.answers(self.lowered(update, *CACHE), ":xla compile", PYTHONPATH="")[1]["ok"])
        self.assertFalse((self.folder / "imported").exists())

    def test_a_missing_or_older_jaxlib_is_named(self):
        load = self.lowered(update, *CACHE)
        package = self.folder / "path" / "jaxlib"
        package.mkdir(parents=True)
        for source, advice in (("raise ModuleNotFoundError(name='jaxlib')", "has no jaxlib; pip install jax"),
                               ("__version__ = '0.1'", "jaxlib 0.1 lacks a call")):
            (package / "__init__.py").write_text(source)
            self.assertIn(advice, self.answers(load, PYTHONPATH=str(package.parent))[0]["error"])

    def test_another_starts_after_one_has_died(self):
        with self.start() as shell:
            print(self.lowered(update, *CACHE), file=shell.stdin, flush=True)
            shell.stdout.readline()
            child = int(Path(f"/proc/{shell.pid}/task/{shell.pid}/children").read_text())
            os.kill(child, signal.SIGKILL)
            while not all(line in Path(f"/proc/{child}/status").read_text() for line in ("zombie", "Threads:\t1\n")):
                time.sleep(0.01)
            self.assertTrue(json.loads(shell.communicate(":xla compile\n")[0])["ok"])


class Compiling(InFolder):
    def test_an_assumed_donation_gets_xlas_own_answer(self):
        answers = self.answers(self.lowered(update, *CACHE), ":xla compile", ":copies", ":goto 1",
                               ":assume %Arg_0.3 donated", ":xla compile", ":copies")
        self.assertEqual((answers[2]["count"], answers[6]["count"]), (1, 0))

    def test_pins_reach_xla(self):
        load = self.lowered(lambda x: jnp.tanh(x @ x) @ x, jnp.ones((8, 8)))
        answers = self.answers(load, ":pin %Arg_0.1 {0,1}", ":pin %tanh.1 {0,1}", ":xla check", ":xla compile",
                               ":save -", ":goto xla-input", ":find op=custom-call")
        self.assertEqual(answers[3]["verdict"], "same")
        self.assertIn("entry_computation_layout={(f32[8,8]{0,1})", answers[5]["text"])
        self.assertEqual(len(answers[7]["instructions"]), 1)

    def test_flags_and_passes_count_and_typos_are_errors(self):
        load = self.lowered(lambda x: jnp.tanh(x * 2), jnp.ones(8))
        answers = self.answers(load, ":xla compile --disable fusoin", ":xla compile xla_no_such_flag=1",
                               ":xla compile xla_cpu_enable_fast_math=true --disable fusion", ":log")
        self.assertIn("did you mean 'fusion'", answers[1]["error"])
        self.assertIn("xla_no_such_flag", answers[2]["error"])
        passes = [revision["pass"] for revision in answers[4]["revisions"]]
        self.assertEqual((passes[1], "fusion" in passes), ("xla-input", False))

    def test_a_failed_compilation_keeps_its_snapshots(self):
        (self.folder / "m.hlo").write_text('HloModule m\nENTRY e { ROOT c = f32[] custom-call(), '
                                           'custom_call_target="nowhere", api_version=API_VERSION_TYPED_FFI }')
        _, failed, log = self.answers(":load m.hlo", ":xla compile", ":log")
        self.assertIn("nowhere", failed["error"])
        self.assertGreater(len(log["revisions"]), 2)

    def test_times_are_attached(self):
        load = self.lowered(lambda x: jnp.sort(x @ x), jnp.ones((128, 128)))
        _, timed, table = self.answers(load, ":xla time --steps 3", ":time --by opcode")
        self.assertEqual(timed["steps"], 3)
        self.assertIn("sort", [row["key"] for row in table["rows"]])


class Checking(InFolder):
    @unittest.skipUnless(jax.__version__ == "0.10.2", "the fault is that of jaxlib 0.10.2")
    def test_a_miscompilation_is_found_blamed_and_reduced(self):
        load = self.lowered(lambda v, x: (miscompiled(v), jnp.tanh(x @ x)), jnp.zeros((4, 1, 1), int), jnp.ones((4, 4)))
        _, check, culprit = self.answers(load, ":xla check", ":xla culprit")
        _, reduced = self.answers(load, ":reduce :xla check")
        self.assertEqual(check["verdict"], "different")
        self.assertIn("fusion", culprit["passes"])
        self.assertNotIn("copy-insertion", culprit["passes"])
        self.assertLess(reduced["instructions"], 10)
        mended = self.answers(load, *(f":xla check --disable {name}" for name in culprit["passes"]))[1:]
        self.assertEqual({answer["verdict"] for answer in mended}, {"same"})

    def test_the_evaluators_lapack_is_xlas(self):
        def factor(square, tall):
            hermitian = square @ square.mT.conj() + 4 * jnp.eye(5)
            solves = [lax.linalg.triangular_solve(hermitian, square, left_side=left, lower=lower, transpose_a=turned,
                                                  conjugate_a=turned, unit_diagonal=left and turned)
                      for left in (False, True) for lower in (False, True) for turned in (False, True)]
            return (jnp.linalg.cholesky(hermitian), solves, lax.linalg.lu(tall), jnp.linalg.qr(tall),
                    jnp.linalg.qr(tall, "complete"), jnp.linalg.qr(tall.mT), jnp.linalg.solve(hermitian, square))

        for dtype in (jnp.float32, jnp.complex64):
            load = self.lowered(factor, jnp.ones((2, 5, 5), dtype), jnp.ones((2, 6, 3), dtype))
            _, check = self.answers(load, ":xla check")
            self.assertEqual(check["verdict"], "same", check)

    def test_ties_of_an_unstable_sort_are_no_fault(self):
        load = self.lowered(lambda x: lax.sort((jnp.arange(200) % 3, x), num_keys=1, is_stable=False), jnp.ones(200))
        self.assertNotEqual(self.answers(load, ":xla check")[1]["verdict"], "different")


class Messages(InFolder):
    def test_a_real_warning_leads_to_its_line(self):
        (self.folder / "p.py").write_text("""import jax, numpy as np
jax.config.update("jax_num_cpu_devices", 8)
mesh = jax.sharding.Mesh(np.reshape(jax.devices(), (4, 2)), ("x", "y"))
before, after = (jax.NamedSharding(mesh, spec) for spec in (jax.P("y", None, "x"), jax.P(None, ("x", "y"), None)))
def f(a):
    return jax.lax.with_sharding_constraint(a, after) + 1
jax.jit(f, in_shardings=before).lower(np.ones((16, 16, 16), "f")).compile()
""")
        flags = {"XLA_FLAGS": "--xla_dump_to=dump --xla_dump_hlo_pass_re=spmd", "JAX_PLATFORMS": "cpu"}
        with open(self.folder / "log", "w") as log:
            subprocess.run([sys.executable, "p.py"], cwd=self.folder, stderr=log, env=os.environ | flags, check=True)
        [message] = self.answers(":load dump", ":explain log")[1]["messages"]
        self.assertEqual((message["kind"], message["instructions"][0]["source"]), ("rematerialization", "p.py:6"))


class Package(InFolder):
    def test_ask_sees_a_donation(self):
        self.assertEqual(hlosh.ask(jax.jit(update), *CACHE, command=":copies")["count"], 1)
        self.assertEqual(hlosh.ask(jax.jit(update, donate_argnums=0), *CACHE, command=":copies")["count"], 0)
        self.assertFalse(CACHE[0].is_deleted())
        with self.assertRaisesRegex(hlosh.Error, "assertion failed"):
            hlosh.ask(jax.jit(update), *CACHE, command=":assert copies == 0")

    def test_it_dumps_whatever_the_caches_hold(self):
        settings = {"jax_compilation_cache_dir": str(self.folder), "jax_persistent_cache_min_compile_time_secs": 0}
        for name, value in settings.items():
            self.addCleanup(jax.config.update, name, getattr(jax.config, name))
            jax.config.update(name, value)
        jitted = jax.jit(lambda x: x * 17)
        jitted(1.0)
        for _ in range(2):
            self.assertGreater(len(hlosh.ask(jitted, 1.0, command=":log")["revisions"]), 2)
        self.assertTrue(jax.config.jax_enable_compilation_cache)

    def test_the_arguments_are_the_real_ones(self):
        @functools.partial(jax.jit, static_argnums=1, static_argnames="shift")
        def scale(tree, factor, unused, key, *, shift):
            return (tree["b"] - tree["a"]) * factor + shift + jax.random.randint(key, (), 0, 1000)

        args = {"a": jnp.bfloat16(1), "b": 5.0}, 3, jnp.ones(9), jax.random.key(7)
        answer = hlosh.ask(scale, *args, shift=2, command=":eval")
        self.assertEqual(answer["results"][0]["max"], float(scale(*args, shift=2)))

    def test_a_notebook_gets_the_inspector(self):
        with mock.patch.dict(sys.modules, ipykernel=None), mock.patch.dict(os.environ, BROWSER="true"):
            inspector = hlosh.open(jax.jit(update), *CACHE)
        self.addCleanup(inspector.close)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(inspector.url) as page:
            self.assertIn(b"<html", page.read().lower())
