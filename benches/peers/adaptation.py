"""dair's embeddings in gensim and its language model in PyTorch. Texts have a sentence to a line.

adaptation.py gensim TRAIN                                    prints the seconds that training takes
adaptation.py lstm TRAIN VALID SOFTMAX THREADS EPOCHS [STEPS]  prints the seconds and perplexity after each epoch
"""

import math
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import torch  # type: ignore
from gensim.models import FastText  # type: ignore

END, UNKNOWN, PADDING = 0, 1, -1
STREAMS, STEPS, DIMENSIONS, PATIENCE = 64, 16, 100, 2


def read(name: str) -> list[list[str]]:
    return [line.split() for line in Path(name).read_text(encoding="utf-8").splitlines()]


def embed(sentences: list[list[str]]) -> None:
    # Allocating gensim's two million buckets is not charged to it.
    model = FastText(
        sg=1, vector_size=DIMENSIONS, window=10, min_count=2, alpha=0.05, sample=1e-4, ns_exponent=0.5, workers=1
    )
    model.build_vocab(sentences)
    began = time.perf_counter()
    model.train(sentences, total_examples=len(sentences), epochs=5)
    print(time.perf_counter() - began)


class Model:
    """With the full softmax this is dair's model exactly, unless `resets` is off, which PyTorch's fast LSTM needs."""

    def __init__(self, counts: list[int], softmax: str) -> None:
        words, self.units = len(counts), max(16, len(counts) // 100)
        self.resets, self.adaptive = softmax == "same", softmax == "adaptive"
        self.embedding = torch.nn.Embedding(words, DIMENSIONS)
        torch.nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.lstm = torch.nn.LSTM(DIMENSIONS, self.units)
        if self.adaptive:
            cutoffs = [cutoff for cutoff in (2000, 10000) if cutoff < words - 1]
            self.output = torch.nn.AdaptiveLogSoftmaxWithLoss(self.units, words, cutoffs, head_bias=True)
            bias, totals = self.output.head.bias, [sum(counts[a:b]) for a, b in zip(cutoffs, [*cutoffs[1:], words])]
            counts = counts[: cutoffs[0]] + totals
        else:
            self.output = torch.nn.Linear(self.units, words)
            bias = self.output.bias
        bias.data = torch.tensor(counts).clamp(min=1).log()
        weights = chain(self.embedding.parameters(), self.lstm.parameters(), self.output.parameters())
        self.adam = torch.optim.Adam(weights, lr=0.001, fused=True)

    def losses(self, sentences: list[list[int]]) -> Iterator[Any]:
        """The summed surprisal of each batch."""
        tokens = list(chain.from_iterable(sentences))
        targets = torch.tensor(tokens + [PADDING] * (-len(tokens) % STREAMS)).view(STREAMS, -1).t()
        inputs = torch.tensor([END, *tokens[:-1]] + [END] * (-len(tokens) % STREAMS)).view(STREAMS, -1).t()
        state = (torch.zeros(1, STREAMS, self.units),) * 2
        for words, wanted in zip(inputs.split(STEPS), targets.split(STEPS)):
            state, pieces = (state[0].detach(), state[1].detach()), []
            for piece in words.split(1 if self.resets else STEPS):
                kept = (piece != END).unsqueeze(2) if self.resets else 1
                outputs, state = self.lstm(self.embedding(piece), (state[0] * kept, state[1] * kept))
                pieces.append(outputs)
            outputs, wanted = torch.cat(pieces)[wanted != PADDING], wanted[wanted != PADDING]
            if self.adaptive:
                yield -self.output(outputs, wanted).output.sum()
            else:
                yield torch.nn.functional.cross_entropy(self.output(outputs), wanted, reduction="sum")


def train(texts: list[list[list[str]]], softmax: str, threads: int, epochs: int, steps: int | None = None) -> None:
    torch.set_num_threads(threads)
    torch.manual_seed(1)
    random.seed(1)
    known = [word for word, count in Counter(chain.from_iterable(texts[0])).most_common() if count >= 2]
    numbers = {word: number for number, word in enumerate(known, 2)}
    training, valid = ([[numbers.get(word, UNKNOWN) for word in line] + [END] for line in text] for text in texts)
    counts = Counter(chain.from_iterable(training))
    model = Model([counts[number] for number in range(len(known) + 2)], softmax)
    began, found = time.perf_counter(), list[float]()
    while len(found) < epochs and (not found or min(found) in found[-PATIENCE:]):
        random.shuffle(training)
        for loss in islice(model.losses(training), steps):
            model.adam.zero_grad()
            (loss / (STREAMS * STEPS)).backward()
            model.adam.step()
        with torch.no_grad():
            found.append(0 if steps else math.exp(sum(model.losses(valid)) / sum(map(len, valid))))
        print(time.perf_counter() - began, found[-1], flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "gensim":
        embed(read(sys.argv[2]))
    else:
        train([read(name) for name in sys.argv[2:4]], sys.argv[4], *map(int, sys.argv[5:]))
