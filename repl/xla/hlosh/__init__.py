"""Open a jitted JAX function in hlosh, or ask it a question from a test.

The program hlosh must be on the PATH, or be named by $HLOSH.
"""

import contextlib
import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from html import escape
from pathlib import Path
from typing import IO, Any, Iterator, Optional

import jax
import numpy as np

__all__ = ["Error", "Inspector", "ask", "dump", "open"]


class Error(Exception):
    """hlosh is missing, or a command failed. `answer` is that command's JSON, if it gave any."""

    def __init__(self, message: str, answer: Optional[dict[str, Any]] = None) -> None:
        super().__init__(message)
        self.answer = answer


@contextlib.contextmanager
def _without_compilation_cache() -> Iterator[None]:
    """A program that comes from the cache is not compiled, and so not dumped."""
    from jax.experimental.compilation_cache import compilation_cache

    was_enabled = jax.config.jax_enable_compilation_cache
    jax.config.update("jax_enable_compilation_cache", False)
    compilation_cache.reset_cache()
    try:
        yield
    finally:
        jax.config.update("jax_enable_compilation_cache", was_enabled)
        compilation_cache.reset_cache()


def _parameters(jitted: Any, compiled: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """The arrays that the compiled program takes: JAX leaves out static arguments, and those that are not used."""
    static = getattr(jitted, "_jit_info", None)
    count = len(inspect.signature(jitted).parameters)
    numbers = {number % max(count, len(args)) for number in getattr(static, "static_argnums", ())}
    names = getattr(static, "static_argnames", ())
    dynamic = (tuple(value for number, value in enumerate(args) if number not in numbers),
               {name: value for name, value in kwargs.items() if name not in names})
    shardings = compiled.in_tree.flatten_up_to(compiled.input_shardings)
    return [leaf for leaf, sharding in zip(compiled.in_tree.flatten_up_to(dynamic), shardings) if sharding is not None]


def _as_numpy(leaf: Any) -> Any:
    if isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key):
        return np.asarray(jax.random.key_data(leaf))
    return np.asarray(leaf, jax.dtypes.result_type(leaf))


def _compile_into(folder: Path, jitted: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[str]:
    """Gives the words that open the result on hlosh's command line."""
    lowered = jitted.lower(*args, **kwargs)
    options = {"xla_dump_to": str(folder / "dump"), "xla_dump_hlo_pass_re": ".*", "xla_dump_hlo_as_text": True,
               "xla_dump_hlo_module_re": ".*", "xla_dump_large_constants": True}
    words = [str(folder / "dump")]
    try:
        with _without_compilation_cache():
            compiled = lowered.compile(options)
    except jax.errors.JaxRuntimeError as error:
        # Running out of memory is a reason to look, and the snapshots up to there are written.
        if not any(folder.glob("dump/module_*")):
            raise
        warnings.warn(f"XLA failed, so the dump ends early: {error}", stacklevel=3)
        return words
    parameters = _parameters(jitted, compiled, args, kwargs)
    if parameters and all(not isinstance(leaf, jax.ShapeDtypeStruct) and getattr(leaf, "is_fully_addressable", True)
                          for leaf in parameters):
        np.savez(folder / "arguments.npz", *map(_as_numpy, parameters))
        quoted = str(folder / "arguments.npz").replace("'", "'\\''")
        words += ["-c", f":set args '{quoted}'"]
    return words


def _command_line(words: list[str]) -> list[str]:
    program = shutil.which(os.environ.get("HLOSH", "hlosh"))
    if not program:
        raise Error("the program hlosh is not on the PATH; install it, or name it with $HLOSH")
    return [program, *words]


def _environment() -> dict[str, str]:
    return {"HLOSH_PYTHON": sys.executable, **os.environ}


def dump(folder: "str | os.PathLike[str]", jitted: Any, /, *args: Any, **kwargs: Any) -> None:
    """Writes the dump to FOLDER/dump, and the arguments to FOLDER/arguments.npz. The function is not run."""
    _compile_into(Path(folder).absolute(), jitted, args, kwargs)


def ask(jitted: Any, /, *args: Any, command: str, **kwargs: Any) -> dict[str, Any]:
    """Gives the JSON of a command about the optimized program. Of several lines, it gives that of the last."""
    with tempfile.TemporaryDirectory(prefix="hlosh-") as folder:
        words = _compile_into(Path(folder), jitted, args, kwargs) + ["--json", "--no-rc"]
        words += [word for line in command.splitlines() for word in ("-c", line)]
        done = subprocess.run(_command_line(words), stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              env=_environment())
    answer: dict[str, Any] = json.loads(done.stdout.splitlines()[-1]) if done.stdout else {}
    if done.returncode != 0:
        raise Error(answer.get("error") or done.stderr.strip(), answer or None)
    return answer


def _drain(output: IO[str]) -> None:
    with output:
        output.read()


def _end(shell: "subprocess.Popen[str]", folder: "tempfile.TemporaryDirectory[str]") -> None:
    """The shell ends with its input."""
    if shell.stdin:
        shell.stdin.close()
    shell.wait()
    folder.cleanup()


class Inspector:
    """A shell that serves the inspector until it is closed, or Python ends. A notebook shows it as a link."""

    def __init__(self, words: list[str], folder: "tempfile.TemporaryDirectory[str]") -> None:
        shell = subprocess.Popen(_command_line([*words, "--json", "--inspect"]), stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=_environment(),
                                 start_new_session=True)
        # Its end does not depend on this object, which a notebook may drop at once.
        self.close = weakref.finalize(sys.modules[__name__], _end, shell, folder)
        for answer in map(json.loads, shell.stdout or ()):
            if answer.get("url"):
                self.url: str = answer["url"]
                # What the page's buttons print must not fill the pipe.
                threading.Thread(target=_drain, args=(shell.stdout,), daemon=True).start()
                return
            if not answer["ok"]:
                self.close()
                raise Error(answer["error"], answer)
        self.close()
        raise Error("hlosh ended without serving the inspector")

    def __repr__(self) -> str:
        return f"<hlosh inspector at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.url)}" target="_blank">Open the hlosh inspector</a>'


def open(jitted: Any, /, *args: Any, **kwargs: Any) -> Optional[Inspector]:
    """Opens the shell on the function as compiled for these arguments. In a notebook, it opens the inspector."""
    folder = tempfile.TemporaryDirectory(prefix="hlosh-")
    words = _compile_into(Path(folder.name), jitted, args, kwargs)
    if "ipykernel" in sys.modules:
        return Inspector(words, folder)
    with folder, subprocess.Popen(_command_line([*words, "--interactive"]), env=_environment()) as shell:
        while shell.returncode is None:
            # Ctrl-C is for the shell.
            with contextlib.suppress(KeyboardInterrupt):
                shell.wait()
    return None
