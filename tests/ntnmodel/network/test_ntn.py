import pytest
import torch

from ntnmodel.arrays.batches import by_relation
from ntnmodel.network import ntn as scorer
from ntnmodel.network.ntn import NTN
from ntnmodel.network.training import (
    Batch,
    EntityTable,
    Trainer,
    corrupted,
    margin_loss,
    softmax_loss,
)


def naive(relation, head, tail):
    """The papers' formula for one triple, slice by slice."""
    total = 0
    for k, weight in enumerate(relation.weights):
        bilinear = head @ relation.tensor[:, k, :] @ tail
        linear = torch.cat([relation.head_map[k], relation.tail_map[k]]) @ torch.cat([head, tail])
        total = total + weight * torch.tanh(bilinear + linear + relation.bias[k])
    return total


@pytest.fixture
def case():
    torch.manual_seed(0)
    ntn = NTN(relations=2, dimension=5, slices=3).double()
    for parameter in ntn.parameters():
        parameter.data.normal_(std=0.4)
    heads, tails = (torch.randn(n, 5, dtype=torch.double, requires_grad=True) for n in (4, 7))
    rows = [torch.stack([naive(ntn.relations[1], h, t) for t in tails]) for h in heads]
    return ntn, heads, tails, torch.stack(rows)


@pytest.mark.parametrize(
    "fast",
    [
        lambda query, tails: query.score_shared(tails),
        lambda query, tails: query.score_each(tails.expand(4, -1, -1)),
    ],
    ids=["shared tails", "own tails"],
)
def test_scores_and_gradients_match_the_naive_formula(case, fast):
    ntn, heads, tails, expected = case
    scores = fast(ntn(heads, 1), tails)
    torch.testing.assert_close(scores, expected)
    inputs, weights = [heads, tails, *ntn.relations[1].parameters()], torch.randn_like(scores)
    torch.testing.assert_close(
        torch.autograd.grad(scores, inputs, weights), torch.autograd.grad(expected, inputs, weights)
    )


@pytest.mark.parametrize("block", [1, 36, 10_000])
def test_scoring_all_tails_matches_the_naive_formula_at_any_block_size(case, block, monkeypatch):
    ntn, heads, tails, expected = case
    monkeypatch.setattr(scorer, "_BLOCK", block)
    torch.testing.assert_close(ntn(heads, 1).score_all(tails), expected.detach())


def trainer_for(loss):
    torch.manual_seed(0)
    entities = EntityTable(torch.randn(40, 16) / 4)
    return Trainer(NTN(2, 16, 2, reach=8), entities, loss, rate=0.01, row_rate=0.3)


def scores_of(trainer, relation):
    vectors = trainer.entities.heads(torch.arange(40))
    return trainer.ntn(vectors, relation).score_all(vectors)


def test_the_margin_loss_learns_two_relations_over_the_same_entities():
    heads = torch.arange(10, 40)
    tails = [heads % 5, 5 + heads // 8]
    triples = torch.cat([torch.stack([heads, 0 * heads + r, tails[r]], dim=1) for r in (0, 1)])
    trainer = trainer_for(margin_loss)
    for _ in range(80):
        for batch in corrupted(triples, torch.tensor([40]), size=30, negatives=10):
            trainer.step(batch)
    for relation in (0, 1):
        assert (scores_of(trainer, relation)[heads].argmax(1) == tails[relation]).sum() >= 27


def test_a_step_changes_only_the_rows_and_the_relation_that_its_batch_touched():
    trainer = trainer_for(margin_loss)
    rows, other = trainer.entities.table.weight, trainer.ntn.relations[0].tensor
    before = rows.clone(), other.clone()
    trainer.step(Batch(1, torch.tensor([3]), torch.tensor([4]), torch.tensor([[5, 5]])))
    assert (rows != before[0]).any(1).nonzero().flatten().tolist() == [3, 4, 5]
    assert torch.equal(other, before[1])


@pytest.mark.parametrize("rejected", [False, True])
def test_a_true_triple_rises_among_its_rivals_and_a_rejected_one_falls(rejected):
    trainer = trainer_for(softmax_loss)
    before = scores_of(trainer, 0)[3].softmax(0)[4]
    for _ in range(5):
        ends = torch.tensor([3]), torch.tensor([4])
        trainer.step(Batch(0, *ends, torch.arange(5, 40), rejected=rejected))
    assert (scores_of(trainer, 0)[3].softmax(0)[4] < before) == rejected


def test_an_epoch_has_each_triple_once_in_batches_of_one_relation():
    relations = torch.tensor([0, 2, 2, 0, 2, 2, 2])
    batches = by_relation(relations, 2)
    assert sorted(torch.cat([rows for _, rows in batches]).tolist()) == list(range(7))
    assert all((relations[rows] == relation).all() for relation, rows in batches)
