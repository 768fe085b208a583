/* Keys and values of a layer's config that are ours. No file gets them. */
#ifndef TPK_LAYERS_CONFIG_MARKS_H
#define TPK_LAYERS_CONFIG_MARKS_H

/* The layer came from a file older than Keras 3, and its class has changed since. */
#define KERAS_2_MEANING "keras2_meaning"

#define KERAS_2_MEANING_FIELD IGNORED_FIELD(KERAS_2_MEANING)

/* A value of an UpSampling2D's interpolation: the bilinear of Keras before 2.4, whose pixels are their
 * corners. */
#define TF1_BILINEAR "tf1_bilinear"

/* The layer runs a user's function. */
#define USER_CODE "user_code"

#endif
