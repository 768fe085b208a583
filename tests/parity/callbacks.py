"""callbacks.py FOLDER VERSION: what Keras's callbacks decide, for random options and sequences of values.

Each line of FOLDER/decisions.txt has the numbers of one `trial` of test_callbacks.c, in its order.
"""

import math
import random
import sys
from pathlib import Path

import records

TRIALS, EPOCHS = 200, 12


def schedule(epoch, rate):
    return rate * 1.5 if epoch % 5 == 4 else rate


def run_trial(keras, model, draw):
    maximizes, min_delta = draw.random() < 0.5, draw.choice([0, 0.05, 0.1, -0.1])
    patience, start, restores = draw.randrange(7), draw.choice([0, 0, 3]), draw.random() < 0.5
    baseline, threshold = draw.choice([None, 0.3, 0.7]), draw.choice([None, 0.4, 0.6])
    factor, plateau_patience = draw.choice([0.1, 0.5]), draw.randrange(1, 4)
    cooldown, min_lr = draw.randrange(3), draw.choice([0, 0.01, 0.03])
    # Coarse values make ties, and differences of exactly min_delta.
    drift = draw.choice([0, 0.03 if maximizes else -0.03])
    scores = [round(20 * (draw.uniform(0.3, 0.7) + drift * epoch)) / 20 for epoch in range(EPOCHS)]

    watch = {"monitor": "score", "mode": "max" if maximizes else "min"}
    kinds = keras.callbacks
    callbacks = kinds.CallbackList(
        [
            kinds.LearningRateScheduler(schedule),
            kinds.EarlyStopping(
                min_delta=min_delta,
                patience=patience,
                baseline=baseline,
                restore_best_weights=restores,
                start_from_epoch=start,
                **watch,
            ),
            kinds.ReduceLROnPlateau(
                factor=factor,
                patience=plateau_patience,
                min_delta=min_delta,
                cooldown=cooldown,
                min_lr=min_lr,
                **watch,
            ),
            kinds.ModelCheckpoint(
                "{epoch}.keras", save_best_only=True, initial_value_threshold=threshold, **watch
            ),
        ],
        model=model,
    )
    rates, saved = [0] * EPOCHS, [0] * EPOCHS
    model.save = lambda path, **_: saved.__setitem__(int(Path(path).stem) - 1, 1)
    model.optimizer.learning_rate, model.stop_training = 0.1, False
    callbacks.on_train_begin()
    for epoch, score in enumerate(scores):
        callbacks.on_epoch_begin(epoch)
        model.weights[0].assign([[epoch]])
        logs = {"score": score}
        callbacks.on_epoch_end(epoch, logs)
        rates[epoch] = float(model.optimizer.learning_rate.numpy())
        if model.stop_training:
            break
    callbacks.on_train_end()
    options = [maximizes, min_delta, patience, start, restores, baseline, threshold]
    options += [factor, plateau_patience, cooldown, min_lr]
    outcome = [epoch + 1, model.get_weights()[0].item(), *rates, *saved]
    return [math.nan if value is None else float(value) for value in options + scores + outcome]


def main():
    keras, draw = records.import_keras(int(sys.argv[2])), random.Random(0)
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False)])
    model.compile("sgd", "mse")
    lines = [" ".join(map(repr, run_trial(keras, model, draw))) for _ in range(TRIALS)]
    (Path(sys.argv[1]) / "decisions.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
