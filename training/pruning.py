"""Makes a trained BERT-family grader smaller: fewer layers, and narrower feed-forward blocks."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from marutsuke.learning.classifier import PairClassifier
from marutsuke.learning.examples import Example
from marutsuke.learning.grader import Grader

_REMOVED_AT_ONCE = 32
_DAMPING = 1e-3


def cut_to_depths(grader: Grader, depths: Sequence[int]) -> None:
    """Keeps the layers up to the last depth. A depth that had a head keeps it."""
    old = grader.classifier
    old.compute_every_token()
    old.encoder.encoder.layer = old.encoder.encoder.layer[: depths[-1]]
    old.encoder.config.num_hidden_layers = depths[-1]
    new = PairClassifier(old.encoder, depths[:-1])
    new.hints = old.hints
    for head, depth in zip(new.heads, depths, strict=True):
        if depth in old.depths:
            head.load_state_dict(old.heads[old.depths.index(depth)].state_dict())
    grader.classifier = new


def narrow(grader: Grader, samples: Sequence[Example], width: int) -> None:
    """Each layer keeps `width` neurons, refitted on `samples` to stand in for those that go."""
    encoder = grader.classifier.encoder
    layers = encoder.encoder.layer
    for layer, moments in zip(layers, _neuron_moments(grader, samples), strict=True):
        up, down = layer.intermediate.dense, layer.output.dense
        kept, refitted = fewer_inputs(down.weight.data, moments, width)
        up.weight, up.bias = nn.Parameter(up.weight.data[kept]), nn.Parameter(up.bias.data[kept])
        down.weight = nn.Parameter(refitted)
        up.out_features = down.in_features = width
    encoder.config.intermediate_size = width


def fewer_inputs(weight: Tensor, moments: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The inputs to keep and their new weights, by Optimal Brain Surgeon. `moments` is the inputs' XᵀX."""
    moments = moments.double()
    inverse = torch.linalg.inv(moments + _DAMPING * moments.diag().mean() * torch.eye(len(moments)))
    kept, weight = torch.arange(len(moments)), weight.double()
    while len(kept) > width:
        order = (weight.square().sum(dim=0) / inverse.diag()).argsort()
        count = min(_REMOVED_AT_ONCE, len(kept) - width)
        gone, stay = order[:count], order[count:].sort().values
        shift = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stay])
        weight = weight[:, stay] - weight[:, gone] @ shift
        inverse = inverse[stay][:, stay] - inverse[stay][:, gone] @ shift
        kept = kept[stay]
    return kept, weight.float()


def _neuron_moments(grader: Grader, samples: Sequence[Example]) -> list[Tensor]:
    blocks = [layer.output.dense for layer in grader.classifier.encoder.encoder.layer]
    moments = [torch.zeros(block.in_features, block.in_features) for block in blocks]

    def record(total: Tensor, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        neurons = inputs[0].flatten(0, -2).float().cpu()
        total.addmm_(neurons.T, neurons)

    hooks = [
        block.register_forward_pre_hook(partial(record, total))
        for block, total in zip(blocks, moments, strict=True)
    ]
    grader.predict(samples, exact=True)
    for hook in hooks:
        hook.remove()
    return moments
