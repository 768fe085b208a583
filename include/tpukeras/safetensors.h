/* Named arrays in a .safetensors file, the usual format of pretrained weights on a model hub. */
#ifndef TPUKERAS_SAFETENSORS_H
#define TPUKERAS_SAFETENSORS_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

/* Owns all that the calls below give. Nothing changes it once it is loaded, so threads may share it. */
typedef struct tpk_safetensors tpk_safetensors;

/* Reads the whole file into memory. It is TPK_ERROR_FORMAT unless its tensors fill its data exactly, with no
 * gap or overlap. No value changes:
 *
 *     BOOL, U8             TPK_UINT8
 *     I8, I16, U16, I32    TPK_INT32
 *     U32, I64, U64        TPK_INT64; a value above INT64_MAX is TPK_ERROR_DATA
 *     F16, BF16, F32       TPK_FLOAT32
 *     F64                  TPK_FLOAT64
 *
 * Any other dtype is TPK_ERROR_UNSUPPORTED. */
TPK_API tpk_status tpk_safetensors_load(const char *path, tpk_safetensors **file);
TPK_API void tpk_safetensors_free(tpk_safetensors *file);

/* Tensors are numbered in the order of their names' bytes. Zero or NULL for NULL or an index out of range. */
TPK_API size_t tpk_safetensors_count(const tpk_safetensors *file);
TPK_API const char *tpk_safetensors_name(const tpk_safetensors *file, size_t index);

/* Views a tensor, in the layout of the framework that saved it. TPK_ERROR_NOT_FOUND if there is none. */
TPK_API tpk_status tpk_safetensors_array(const tpk_safetensors *file, const char *name, tpk_array *view);

/* The text that the file's metadata has for a key, or NULL. */
TPK_API const char *tpk_safetensors_metadata(const tpk_safetensors *file, const char *key);

#endif
