"""The program through which hlosh uses the installed jaxlib. It is built into hlosh.

Requests come on standard input and replies go to standard output. Each is a line "hlosh M N", then M bytes of JSON
and N bytes of data. Only this file knows jaxlib's calls, most of which are private to it.
"""

import json
import os
import re
import sys
from typing import Any, BinaryIO, Callable, Optional

Json = dict[str, Any]
Reply = tuple[Json, bytes]
Array = Any

TESTED_WITH = "0.10.2"
ENTRY_LAYOUT = re.compile(r"entry_computation_layout=\{.*?(?=, \w+=|$)")
ARRAY_SHAPE = re.compile(r"(\w+\[([^\]]*)\])(\{[^}]*\})?")

# Cores, shared memory in a core, threads in a core, bytes a second, L2 cache, memory, GHz, compute capability.
GPUS = {
    "a100": (108, 164 << 10, 2048, 2039e9, 40 << 20, 80 << 30, 1.41, "major: 8"),
    "h100": (132, 228 << 10, 2048, 3352e9, 50 << 20, 80 << 30, 1.98, "major: 9 feature_extension: 1"),
    "h200": (132, 228 << 10, 2048, 4800e9, 50 << 20, 140 << 30, 1.98, "major: 9 feature_extension: 1"),
}


class Refusal(Exception):
    """A message for the user, as it stands."""


class NeedsRestart(Exception):
    """The devices are fixed once JAX has started."""


def hlo_api() -> Any:
    import jaxlib.xla_client

    try:
        from jaxlib import _hlo
    except ImportError:
        return jaxlib.xla_client._xla
    return _hlo


def mlir_api() -> Any:
    import jaxlib.xla_client

    return jaxlib.xla_client._xla.mlir


def mlir_module(code: Any) -> Any:
    from jax._src.interpreters import mlir
    from jaxlib.mlir import ir

    return ir.Module.parse(code, mlir.make_ir_context())


def entry_of(module: Any) -> Any:
    from jaxlib.mlir import ir

    return ir.SymbolTable(module.operation)["main"]


def set_leaf_attributes(function: Any, key: str, leaves: list[Json]) -> None:
    from jaxlib.mlir import ir

    function.attributes[key] = ir.ArrayAttr.get([ir.DictAttr.get(attributes) for attributes in leaves])


def leaf_attributes(function: Any, key: str) -> list[Json]:
    """Those of its arguments or results."""
    count = len(function.type.inputs if key == "arg_attrs" else function.type.results)
    if key not in function.attributes:
        return [{} for _ in range(count)]
    return [{each.name: each.attr for each in attributes} for attributes in function.attributes[key]]


def restored_header(header: str, module: Any) -> str:
    """Adds what the conversion drops, as JAX would give it to the compiler."""
    main = entry_of(module)
    sides = {"parameters": leaf_attributes(main, "arg_attrs"), "output": leaf_attributes(main, "res_attrs")}
    leaves = iter(sides["parameters"] + sides["output"])

    def laid_out(shape: re.Match[str]) -> str:
        attributes: Json = next(leaves, {})
        mode: str = getattr(attributes.get("mhlo.layout_mode"), "value", "default")
        row_major = "{%s}" % ",".join(map(str, range(shape[2].count(","), -1, -1))) if shape[2] else ""
        return shape[1] + {"default": row_major, "auto": ""}.get(mode, mode)

    header = ENTRY_LAYOUT.sub(lambda signature: ARRAY_SHAPE.sub(laid_out, signature[0]), header)
    attributes = module.operation.attributes
    for name, key in (("mhlo.num_replicas", "replica_count"), ("mhlo.num_partitions", "num_partitions")):
        if name in attributes and attributes[name].value > 1 and f", {key}=" not in header:
            header += f", {key}={attributes[name].value}"
    for side, attribute_sets in sides.items():
        free = [not each.keys() & {"sdy.sharding", "mhlo.sharding"} for each in attribute_sets]
        if any(free):
            header += ", allow_spmd_sharding_propagation_to_%s={%s}" % (side, ",".join(map(json.dumps, free)))
    return header


def convert(request: Json, code: bytes) -> Reply:
    """From StableHLO to the text of the HLO that XLA would see."""
    computation = mlir_api().mlir_module_to_xla_computation(code)
    style = hlo_api().HloPrintOptions()
    style.print_large_constants = True
    header, body = computation.as_hlo_module().to_string(style).split("\n", 1)
    if code.startswith(b"ML\xefR"):
        from jax._src.interpreters import mlir

        module = mlir_api().deserialize_portable_artifact(code, mlir.make_ir_context())
    else:
        module = mlir_module(code)
    # Without locations, an instruction's line is that of the StableHLO, in a file that has no name.
    name = json.dumps(request["name"], ensure_ascii=False)
    body = re.sub(r'(source_file=|\n\d+ )"-"', lambda field: field[1] + name, body)
    return {}, (restored_header(header, module) + "\n" + body).encode()


def donate(main: Any, request: Json) -> None:
    """As JAX does: an argument goes to the first free result of its shape, unless shardings may still change that."""
    from jaxlib.mlir import ir

    leaves = leaf_attributes(main, "arg_attrs")
    taken = {leaf["tf.aliasing_output"].value for leaf in leaves if "tf.aliasing_output" in leaf}
    for leaf, wanted in zip(leaves, request["parameters"]):
        if not wanted["donated"] or "tf.aliasing_output" in leaf:
            continue
        free = [number for number, result in enumerate(request["results"])
                if number not in taken and all(result[key] == wanted[key] for key in ("type", "dims", "layout"))]
        if free and request["partitions"] == 1:
            leaf["tf.aliasing_output"] = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), free[0])
            taken.add(free[0])
        else:
            leaf["jax.buffer_donor"] = ir.BoolAttr.get(True)
    set_leaf_attributes(main, "arg_attrs", leaves)


def stablehlo_of(request: Json, text: str) -> Any:
    """The client compiles nothing else."""
    from jaxlib.mlir import ir

    proto = hlo_api().hlo_module_from_text(text).as_serialized_hlo_module_proto()
    module = mlir_module(mlir_api().hlo_to_stablehlo(proto))
    main = entry_of(module)
    with module.context:
        # A root's sharding is repeated on its function's result, where it would turn Shardy off.
        for function in module.body if "xla.sdy." in text else ():
            leaves = leaf_attributes(function, "res_attrs")
            set_leaf_attributes(function, "res_attrs", [
                {name: value for name, value in leaf.items() if name != "mhlo.sharding"} for leaf in leaves])
        for key, requested in (("arg_attrs", request["parameters"]), ("res_attrs", request["results"])):
            leaves = leaf_attributes(main, key)
            if len(leaves) != len(requested):
                raise Refusal("StableHLO gives the entry another signature, so it cannot be compiled faithfully")
            for attributes, wanted in zip(leaves, requested):
                attributes["mhlo.layout_mode"] = ir.StringAttr.get(wanted["layout"])
            set_leaf_attributes(main, key, leaves)
        donate(main, request)
    return module


def flag_value(text: str) -> Any:
    """XLA takes no string in place of a truth value or a number."""
    try:
        value = json.loads(text.lower())
    except ValueError:
        return text
    return value if isinstance(value, (bool, int, float)) else text


def compile_options(request: Json, text: str) -> Any:
    import numpy as np
    from jaxlib import xla_client

    options = xla_client.CompileOptions()
    options.num_replicas, options.num_partitions = counts = request["replicas"], request["partitions"]
    options.device_assignment = xla_client.DeviceAssignment.create(np.arange(np.prod(counts)).reshape(counts))
    build = options.executable_build_options
    build.use_spmd_partitioning = options.num_partitions > 1
    build.use_shardy_partitioner = "xla.sdy." in text or "sharding=" not in text
    for side in ("parameters", "output"):
        key = "allow_spmd_sharding_propagation_to_" + side
        if found := re.search(key + r"=\{(.*?)\}", text.partition("\n")[0]):
            setattr(build, key, [word.strip() == "true" for word in found[1].split(",")])
    flags = {name: flag_value(value) for name, value in request["flags"].items()}
    if request["disabled"]:
        build.debug_options.xla_disable_hlo_passes = request["disabled"]
    if request["dump"]:
        flags.update(xla_dump_to=request["dump"], xla_dump_hlo_pass_re=request["passes"], xla_dump_hlo_as_text=True,
                     xla_dump_hlo_module_re=".*", xla_dump_large_constants=True)
    if request["gpu"]:
        flags.setdefault("xla_gpu_autotune_level", 0)
    options.env_option_overrides = list(flags.items())
    return options


def gpu_description(gpu: str) -> str:
    if gpu not in GPUS:
        if "gpu_device_info" not in gpu:
            raise Refusal(f"--gpu takes {', '.join(GPUS)}, or the gpu_target_config.pbtxt of a dump")
        return gpu
    cores, shared, threads, bandwidth, cache, memory, clock, capability = GPUS[gpu]
    return f"""platform_name: "CUDA" device_description_str: "{gpu}" dnn_version_info {{ major: 9 minor: 10 }}
        gpu_device_info {{ core_count: {cores} fpus_per_core: {64 if gpu == "a100" else 128} clock_rate_ghz: {clock}
        threads_per_warp: 32 threads_per_block_limit: 1024 threads_per_core_limit: {threads}
        thread_dim_limit_x: 1024 thread_dim_limit_y: 1024 thread_dim_limit_z: 64
        block_dim_limit_x: {2 ** 31 - 1} block_dim_limit_y: 65535 block_dim_limit_z: 65535
        registers_per_core_limit: 65536 registers_per_block_limit: 65536 shared_memory_per_block: {48 << 10}
        shared_memory_per_core: {shared} shared_memory_per_block_optin: {shared - 1024} l2_cache_size: {cache}
        memory_bandwidth: {int(bandwidth)} device_memory_size: {memory} cuda_compute_capability {{ {capability} }} }}"""


def absent_gpus(gpu: str, count: int) -> list[Any]:
    from jax.experimental import topologies

    description = gpu_description(gpu)
    try:
        return list(topologies.get_topology_desc(platform="cuda", target_config=description,
                                                 topology=f"1x1x{count}").devices)
    except (NotImplementedError, RuntimeError) as error:
        raise Refusal(f"{error}; compiling for a GPU needs pip install 'jax[cuda12]'") from error


def element_type(name: str) -> Any:
    import ml_dtypes
    import numpy as np

    kinds = {"pred": "bool", "s": "int", "u": "uint", "f": "float", "bf": "bfloat", "c": "complex"}
    spelled = re.sub(r"^([a-z]+)(\d*)", lambda part: kinds[part[1]] + part[2] + "_" * (part.end() < len(name)), name)
    return np.dtype(getattr(ml_dtypes, spelled, spelled))


def wire_type(name: str) -> Any:
    """hlosh extends a narrow signed integer to its byte."""
    return element_type("s8" if name in ("s1", "s2", "s4") else name)


def tiles(sharding: Any, dims: list[int], count: int) -> list[tuple[slice, ...]]:
    """What each partition holds of an array. The last tile of a dimension may reach past its end."""
    import numpy as np
    from jaxlib import xla_client

    sharding = sharding and xla_client.HloSharding.from_proto(sharding)
    if not sharding or sharding.is_replicated():
        return [tuple(slice(0, size) for size in dims)] * count
    if not sharding.is_tiled() or sharding.is_manual():
        raise Refusal(f"hlosh cannot place a value that is sharded as {sharding}")
    grid = sharding.tile_assignment_dimensions()
    sizes = [-(-size // parts) for size, parts in zip(dims, grid)]
    places = dict(zip(sharding.tile_assignment_devices(), np.ndindex(*grid)))
    return [tuple(slice(at * size, (at + 1) * size) for at, size in zip(places[i], sizes)) for i in range(count)]


class Compiler:
    """Holds the program that was compiled last."""

    def __init__(self) -> None:
        self.cpu_count = 0
        self.describes = False
        self.program: Any = None
        self.request: Json = {}

    def devices(self, count: int, gpu: Optional[str]) -> list[Any]:
        """Those that are described; else the accelerators, if there are enough of them."""
        import jax
        from jaxlib import lapack

        if not self.cpu_count:
            self.cpu_count, self.describes = count, bool(gpu)
            jax.config.update("jax_num_cpu_devices", count)
            jax.config.update("jax_enable_x64", True)
            lapack._lapack.initialize()
            # Otherwise the plugin gives up when it finds no GPU.
            if gpu:
                jax.config.update("jax_platforms", "cpu")
        if self.describes != bool(gpu):
            raise NeedsRestart
        present = jax.devices()
        if gpu:
            return absent_gpus(gpu, count)
        if len(present) < count and self.cpu_count < count:
            raise NeedsRestart
        return list((present if len(present) >= count else jax.devices("cpu"))[:count])

    def compile(self, request: Json, data: bytes) -> Reply:
        import jaxlib
        from jaxlib import xla_client

        self.program, self.request = None, request
        text, count = data.decode(errors="replace"), request["replicas"] * request["partitions"]
        devices = self.devices(count, request["gpu"])
        client = devices[0].client
        self.program = (client.compile if request["gpu"] else client.compile_and_load)(
            stablehlo_of(request, text), xla_client.DeviceList(tuple(devices)), compile_options(request, text))
        return {"platform": devices[0].platform, "jaxlib": jaxlib.__version__}, b""

    def argument(self, number: int, replicas: list[Array]) -> Array:
        """XLA does not check an argument's layout, and would misread another."""
        import jax
        import numpy as np
        from jax.experimental.layout import Format, Layout

        devices = self.program.local_devices()
        shardings = self.program.get_parameter_shardings()
        order = tuple(reversed(self.program.get_parameter_layouts()[number]._xla_layout().minor_to_major()))
        shards: list[Array] = []
        for whole in replicas:
            for tile in tiles(shardings and shardings[number], whole.shape, self.request["partitions"]):
                shard = np.zeros([part.stop - part.start for part in tile], whole.dtype)
                shard[tuple(map(slice, whole[tile].shape))] = whole[tile]
                place = jax.sharding.SingleDeviceSharding(devices[len(shards)])
                shards.append(jax.device_put(shard, place if order == tuple(sorted(order))
                                             else Format(Layout(order), place)))
        everywhere = jax.NamedSharding(jax.sharding.Mesh(np.array(devices), "all"), jax.P())
        return jax.make_array_from_single_device_arrays(shards[0].shape, everywhere, shards)

    def arguments(self, data: bytes) -> list[Array]:
        """The data has each parameter in turn, for each replica."""
        import numpy as np

        placed, offset = [], 0
        for number, leaf in enumerate(self.request["parameters"]):
            replicas = []
            for _ in range(self.request["replicas"]):
                array = np.frombuffer(data, wire_type(leaf["type"]), int(np.prod(leaf["dims"])), offset)
                replicas.append(array.reshape(leaf["dims"]).astype(element_type(leaf["type"])))
                offset += array.nbytes
            placed.append(self.argument(number, replicas))
        return placed

    def execute(self, arguments: list[Array]) -> list[list[Array]]:
        import jax

        results = self.program.execute_sharded(arguments)
        return list(jax.block_until_ready(results.disassemble_into_single_device_arrays()))

    def run(self, request: Json, data: bytes) -> Reply:
        """The reply has each leaf of the result in turn, for each replica."""
        import numpy as np

        count, shardings = self.request["partitions"], self.program.get_output_shardings()
        wholes = []
        for number, (leaf, shards) in enumerate(zip(self.request["results"], self.execute(self.arguments(data)))):
            parts = tiles(shardings and shardings[number], leaf["dims"], count)
            for first in range(0, len(shards), count):
                whole = np.zeros(leaf["dims"], wire_type(leaf["type"]))
                for tile, shard in reversed(list(zip(parts, shards[first:]))):
                    whole[tile] = np.asarray(shard)[tuple(map(slice, whole[tile].shape))]
                wholes.append(whole.tobytes())
        return {}, b"".join(wholes)

    def profile(self, request: Json, data: bytes) -> Reply:
        import jax

        self.execute(self.arguments(data))
        options = jax.profiler.ProfileOptions()
        options.python_tracer_level = 0
        with jax.profiler.trace(request["folder"], profiler_options=options):
            for _ in range(request["steps"]):
                # A run may use its arguments up.
                self.execute(jax.block_until_ready(self.arguments(data)))
        return {}, b""


def advice_for(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name in ("jax", "jaxlib", "numpy", "ml_dtypes"):
        return f"{sys.executable} has no {error.name}; pip install jax there, or name another with :set python PATH"
    if isinstance(error, (ImportError, AttributeError, TypeError)):
        version = getattr(sys.modules.get("jaxlib"), "__version__", "of unknown version")
        return f"jaxlib {version} lacks a call that hlosh needs ({error}); pip install jax=={TESTED_WITH}"
    return str(error).strip() or type(error).__name__


def read_request(source: BinaryIO) -> Optional[Reply]:
    sizes = source.readline().split()[1:]
    return (json.loads(source.read(int(sizes[0]))), source.read(int(sizes[1]))) if sizes else None


def main() -> None:
    # Whatever a library prints goes to the log, and not among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    compiler = Compiler()
    verbs: dict[str, Callable[[Json, bytes], Reply]] = {
        "convert": convert, "compile": compiler.compile, "run": compiler.run, "profile": compiler.profile}
    while message := read_request(sys.stdin.buffer):
        try:
            reply, data = verbs[message[0]["verb"]](*message)
        except NeedsRestart:
            reply, data = {"restart": True}, b""
        except Exception as error:
            reply, data = {"error": advice_for(error).replace("\0", "")}, b""
        text = json.dumps(reply).encode()
        replies.write(b"hlosh %d %d\n" % (len(text), len(data)) + text + data)
        replies.flush()


if __name__ == "__main__":
    main()
