"""Train the network from a seed, and write its weights into the library."""

import math
from argparse import ArgumentParser
from time import process_time

import numpy as np

from bplib import Adam, Network, train
from bplib.arrays import Array
from bplib.forecasting.engine import SIZES, WEIGHTS
from bplib.optimize import cosine_schedule
from tools.forecaster.examples import assemble
from tools.forecaster.loss import MixedPinball

#: Each round makes new rows, and goes through them so many times.
ROUNDS, ROWS, EPOCHS = 12, 1_000_000, 3
BATCH, RATE, WEIGHT_DECAY = 512, 0.003, 0.1


def learn(rounds: int, rows: int, seed: int) -> Network:
    """The seed sets the first weights and the order of the rows, which are always the same."""
    updates = EPOCHS * math.ceil(rows / BATCH)
    cosine = cosine_schedule(rounds * updates, warmup=rounds * updates // 20)
    start = Network.random(SIZES, "relu", seed=seed, init="he")
    # Small outputs begin by trusting all the guesses alike.
    network = Network([*start.weights[:-1], start.weights[-1] / 10], start.biases, "relu")
    for done in range(rounds):
        # Adam begins again in each round, and its first steps are wild.
        def schedule(k: int, done: int = done) -> float:
            return cosine(done * updates + k) * min(k / 50, 1)

        inputs, targets = assemble(np.random.default_rng(done), rows)
        if done == 0:
            mean, whitener = whitening(inputs)
        inputs -= mean
        inputs = inputs @ whitener
        run = train(
            network,
            inputs,
            targets,
            Adam(RATE, schedule=schedule, weight_decay=WEIGHT_DECAY),
            loss=MixedPinball(),
            batch_size=BATCH,
            epochs=EPOCHS,
            seed=seed,
            on_interrupt="raise",  # a half-trained network must not pass for a forecaster
        )
        network = run.network
        print(f"The loss is {run.losses[-1]:.5f}, after {process_time():.0f} s of CPU time.")
    # The whitening is linear, so the first layer can take it over.
    (W, *weights), (b, *biases) = network.weights, network.biases
    return Network([W @ whitener, *weights], [b - W @ whitener @ mean, *biases], "relu")


def whitening(inputs: Array) -> tuple[Array, Array]:
    """The inputs' mean, and a symmetric matrix that leaves them nearly uncorrelated.

    Means over similar spans are much alike, and what matters is how they differ. Adam has a rate
    for each weight, but none for such a difference, and would be slow to learn from it.
    """
    variances, axes = np.linalg.eigh(np.cov(inputs.T, bias=True))
    return inputs.mean(axis=0), axes / np.sqrt(variances + 0.03) @ axes.T


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    network = learn(ROUNDS, ROWS, parser.parse_args().seed)
    np.save(str(WEIGHTS), network.x.astype(np.float32))
    print(f"Wrote {network} to {WEIGHTS}.")


if __name__ == "__main__":
    main()
