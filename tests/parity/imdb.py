"""imdb.py FOLDER VERSION: Keras's answers for the IMDB model, starting from the weights in FOLDER/ours.h5.

Each folder of batches in FOLDER gets the records "loaded" and "gradients". FOLDER/steps also gets a record of
training for each optimizer.
"""

import sys
from pathlib import Path

import lines
import records
from records import tf

MODEL = 'Chain(Ids(500), Embedding(10000, 128), LSTM(32), Dense(1, "sigmoid")), loss="binary_crossentropy"'


def main():
    root, keras = Path(sys.argv[1]), records.import_keras(int(sys.argv[2]))
    model = lines.build(keras, MODEL).model
    model.load_weights(root / "ours.h5")
    start, differentiate = model.get_weights(), tf.function(records.differentiate, reduce_retracing=True)
    for folder in (root / "whole_batch", root / "steps"):
        batches = records.read_batches(folder)
        records.record_predictions(folder / "loaded", model, batches)
        records.write_arrays(folder / "gradients", "weight", differentiate(model, *batches[0])[1])
    optimizers = {
        "tf_train_rmsprop": tf.compat.v1.train.RMSPropOptimizer(0.01),
        "tf_train_momentum": tf.compat.v1.train.RMSPropOptimizer(0.01, momentum=0.8),
        "rmsprop": keras.optimizers.RMSprop(),
        "legacy_rmsprop": keras.optimizers.legacy.RMSprop(),
        "sgd_momentum": keras.optimizers.SGD(0.05, momentum=0.9),
    }
    for name, optimizer in optimizers.items():
        model.set_weights(start)
        records.record_training(
            folder / name, model, batches, optimizer=optimizer, differentiate=differentiate
        )


if __name__ == "__main__":
    main()
