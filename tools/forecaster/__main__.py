"""Train the network from a seed, and write its weights into the library."""

import math
from argparse import ArgumentParser
from time import process_time

import numpy as np

from bplib import Adam, Network, train
from bplib.forecasting.engine import SIZES, WEIGHTS
from bplib.optimize import cosine_schedule
from tools.forecaster.examples import assemble
from tools.forecaster.loss import MixedPinball

#: Each round makes new rows, and goes through them so many times.
ROUNDS, ROWS, EPOCHS = 19, 1_000_000, 2
BATCH, RATE, WEIGHT_DECAY = 512, 0.003, 0.08
#: Noise in the inputs keeps the network from learning the few real series by heart.
BLUR = 0.1


def learn(rounds: int, rows: int, seed: int) -> Network:
    start = Network.random(SIZES, "relu", seed=seed, init="he")
    # Small outputs begin by trusting all the guesses alike.
    network = Network([*start.weights[:-1], start.weights[-1] / 10], start.biases, "relu")
    network = teach(network, rounds, rows, RATE, seed, blur=BLUR, hard=0.55)
    # Gentle last rounds dwell on the hard series, with the inputs as sharp as it will get them.
    return teach(network, 5, rows, RATE / 3, seed + 101, blur=0, hard=1.5)


def teach(
    network: Network, rounds: int, rows: int, rate: float, seed: int, blur: float, hard: float
) -> Network:
    rng, updates = np.random.default_rng(seed), EPOCHS * math.ceil(rows / BATCH)
    cosine = cosine_schedule(rounds * updates, warmup=rounds * updates // 20)
    for done in range(0, rounds * updates, updates):
        # Adam begins again in each round, and its first steps are wild.
        def schedule(k: int, done: int = done) -> float:
            return cosine(done + k) * min(k / 50, 1)

        run = train(
            network,
            *assemble(rng, rows, blur, hard),
            Adam(rate, schedule=schedule, weight_decay=WEIGHT_DECAY),
            loss=MixedPinball(),
            batch_size=BATCH,
            epochs=EPOCHS,
            seed=seed,
            on_interrupt="raise",  # a half-trained network must not pass for a forecaster
        )
        network = run.network
        print(f"The loss is {run.losses[-1]:.5f}, after {process_time():.0f} s of CPU time.")
    return network


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    network = learn(ROUNDS, ROWS, parser.parse_args().seed)
    np.save(str(WEIGHTS), network.x.astype(np.float32))
    print(f"Wrote {network} to {WEIGHTS}.")


if __name__ == "__main__":
    main()
