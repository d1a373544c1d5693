"""Checks that the int8 model gives the same probabilities on every x86-64 processor.

Without VNNI, onnxruntime adds pairs of byte products in 16 bits, which can saturate. VNNI adds them
exactly. So this processor, and older ones under qemu-user, are compared with exact integer arithmetic.
Needs the train extra, for onnx.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.curves import sigmoid
from marutsuke.grading.scorer import Item, Scorer
from marutsuke_resources import MODEL

TOLERANCE = 0.001
# With no fused multiply-add, floats round differently, which tips activations into the next int8 step.
TOLERANCE_WITHOUT_AVX = 0.1
EMULATED = {
    "Haswell": ("AVX2, no VNNI", TOLERANCE),
    "Denverton": ("SSE4.2, no AVX, as in a low-cost Celeron", TOLERANCE_WITHOUT_AVX),
}
PAIRS = [
    ("水が蒸発するから", "水が気体になるため"),
    ("水が蒸発するから", "水が凍るから"),
    ("友人に会えてうれしい", "再会を喜んでいる"),
    ("電流が大きくなる", "電圧が上がる"),
    ("台風から家を守るため", "強い風を防ぐため"),
    ("台風から家を守るため", "暑いから"),
    ("大名の力を弱めるため", "お金を使わせるため"),
    ("日光を多く受けられる", "葉が重ならない"),
    ("母に申し訳ない気持ち", "母に腹を立てている"),
    ("輸入品が高くなる", "物の値段が変わる"),
    ("The ice melts", "It turns to water"),
    ("The circuit is open", "The bulb is broken"),
]


def probabilities(model: Path) -> NDArray[np.float64]:
    """[pair, stage]"""
    return sigmoid(Scorer(model).stage_logits([Item((key,), answer) for key, answer in PAIRS])[0])


def emulated(processor: str, model: Path) -> NDArray[np.float64]:
    command = ["qemu-x86_64", "-cpu", f"{processor},check=off", sys.executable, __file__, model, "--print"]
    # OPENBLAS_CORETYPE would force this processor's instructions on the older one.
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_CORETYPE"}
    return np.array(json.loads(subprocess.check_output(command, env=environment)))


def exact(model: Path) -> NDArray[np.float64]:
    """With each integer product done in doubles, which hold its sums exactly."""
    import onnx
    from onnx.helper import make_node

    double, single = onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT

    def exactly(node: onnx.NodeProto) -> list[onnx.NodeProto]:
        if node.op_type != "MatMulIntegerToFloat":
            return [node]
        (codes, weights, step, scales, zero), (result,) = node.input, node.output
        a, b, z, centred, sums, rounded, scale = (f"{result}.exact{number}" for number in range(7))
        return [
            make_node("Cast", [codes], [a], to=double),
            make_node("Cast", [weights], [b], to=double),
            make_node("Cast", [zero], [z], to=double),
            make_node("Sub", [a, z], [centred]),
            make_node("MatMul", [centred, b], [sums]),
            make_node("Cast", [sums], [rounded], to=single),
            make_node("Mul", [step, scales], [scale]),
            make_node("Mul", [rounded, scale], [result]),
        ]

    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(model, Path(scratch, "model")))
        for path in copy.glob("*.onnx"):
            stage = onnx.load(path)
            nodes = [each for node in stage.graph.node for each in exactly(node)]
            if len(nodes) == len(stage.graph.node):
                sys.exit(f"{path.name} has no MatMulIntegerToFloat, so nothing would be compared.")
            del stage.graph.node[:]
            stage.graph.node.extend(nodes)
            onnx.save(stage, path)
        return probabilities(copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=MODEL)
    parser.add_argument("--print", action="store_true", help="only print this processor's probabilities")
    arguments = parser.parse_args()
    here = probabilities(arguments.model)
    if arguments.print:
        print(json.dumps(here.tolist()))
        return
    reference = exact(arguments.model)
    has_vnni = "vnni" in Path("/proc/cpuinfo").read_text(encoding="utf-8")
    results = [(f"This processor ({'VNNI' if has_vnni else 'no VNNI'})", here, TOLERANCE)]
    for name, (kind, tolerance) in EMULATED.items():
        results.append((f"{name} ({kind})", emulated(name, arguments.model), tolerance))
    print(f"Exact probabilities: {reference[:, -1].round(3)}. Differences over all stages:")
    for name, result, tolerance in results:
        gaps = np.abs(result - reference)
        print(f"{name}: mean {gaps.mean():.6f}, largest {gaps.max():.6f}")
        if not gaps.max() <= tolerance:
            sys.exit(f"That is over the tolerance of {tolerance}.")


if __name__ == "__main__":
    main()
