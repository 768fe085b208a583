<abi-corpus version='2.1'>
  <elf-function-symbols>
    <elf-symbol name='tpk_activation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_additive_attention' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_array_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_attention' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_average' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_average_pooling_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_average_pooling_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_backup_and_restore_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_batch_normalization' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_bidirectional' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_call' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_call_model' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_callback_best' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_callback_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_callback_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_center_crop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_concatenate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_conv_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_conv_1d_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_conv_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_conv_2d_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_cropping_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_cropping_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_column_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_column_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_end_row' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_find_column' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_line' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_logger_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_write_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_write_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_writer_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_writer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_csv_writer_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_input_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_set_mask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_set_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_training' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_uniform' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_custom_weight' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_batch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_cache' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_class_names' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_file_paths' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_filter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_from_arrays' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_from_generator' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_from_npy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_from_strings' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_ignore_errors' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_ignored_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_interleave' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_length' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_list_files' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_map' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_parse_example' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_prefetch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_range' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_read_csv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_read_tfrecord' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_repeat' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_shard' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_share' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_shuffle' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_skip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dataset_take' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dense' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_depthwise_conv_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_depthwise_conv_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dropout' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_dtype_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_early_stopping_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_elu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_embedding' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_flatten' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_gaussian_noise' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_global_average_pooling_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_global_average_pooling_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_global_max_pooling_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_global_max_pooling_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_graph_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_graph_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_graph_status' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_gru' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_history_epoch_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_history_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_history_logs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_history_plot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_hub_fetch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_crop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_dataset_from_directory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_decode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_flip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_resize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_image_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_generate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_vocabulary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_x_test' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_x_train' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_y_test' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_imdb_y_train' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_add_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_allocate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_arrays' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_fail' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_item_seed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_global_rows' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_position' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_iterator_skip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_kernels_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_last_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_launched_ranks' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_class_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_count_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_model' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_normalization' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_set_trainable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_layer_trainable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_leaky_relu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_learning_rate_scheduler_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_live_plot_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_logs_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_logs_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_logs_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_logs_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_logs_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_lstm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_masking' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_max_pooling_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_max_pooling_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_maximum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_minimum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_x_test' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_x_train' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_y_test' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_mnist_y_train' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_apply_gradients' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_checkpoint_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_class_names' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_classify' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_compute_gradients' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_count_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_count_trainable_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_export_stablehlo' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_find_layer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_get_weight' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_graph' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_has_weights' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_inputs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_iterations' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_layer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_layer_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_learning_rate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_load_from_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_load_weights' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_load_weights_from_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_nodes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_output_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_outputs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_predict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_predict_on_batch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_print_program' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_profile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_program_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_reduce_gradients' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_replica_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_request_stop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_reset_states' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_save_weights' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_set_class_names' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_set_learning_rate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_set_vectorizer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_set_weight' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_summary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_test_on_batch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_train_on_batch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_vectorizer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_weight_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_model_weight_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_multi_head_attention' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_multiply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_node_dtype' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_node_inputs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_node_layer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_node_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_node_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_normalization' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_normalization_adapt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npy_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npy_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npy_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npy_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npz_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npz_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npz_names' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npz_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_npz_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_pad_sequences' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_path_is_remote' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_permute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_prelu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_advice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_buffer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_layer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_moment' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_scale' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_profile_summary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_reduce_lr_on_plateau_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_relu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_remote_check_writable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_repeat_vector' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_rescaling' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_reshape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_resizing' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_array' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_metadata' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_safetensors_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_separable_conv_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_separable_conv_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_class_names' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_output_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_predict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_state_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_servable_vectorizer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_server_acquire' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_server_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_server_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_server_replace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_serving_workspace_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_serving_workspace_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_serving_workspace_reserve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_set_allocator' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_set_remote_options' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_set_warning_sink' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_simple_rnn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_softmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_spatial_dropout_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_spatial_dropout_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_strategy_device_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_strategy_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_strategy_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_strategy_ranks' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_strategy_replica_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_subtract' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_abs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_activation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_arange' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_clip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_concatenate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_constant' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_divide' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_exp' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_expand_dims' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_fail' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_greater' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_greater_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_less' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_less_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_log' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_log1p' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_log_softmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_matmul' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_max' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_maximum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_mean' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_min' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_minimum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_multiply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_negative' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_not_equal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_one_hot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_power' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_reshape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_scale' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_shift' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_slice' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_softmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_sqrt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_square' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_stop_gradient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_subtract' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_sum' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_transpose' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensor_where' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tensorboard_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_text_vectorization_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tfrecord_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tfrecord_write_example' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tfrecord_writer_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tfrecord_writer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tfrecord_writer_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_time_distributed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_to_categorical' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tokenizer_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_tpu_monitor_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_up_sampling_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_up_sampling_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vectorizer_adapt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vectorizer_encode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vectorizer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vectorizer_vocabulary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vectorizer_width' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_encode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_vocabulary_word' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_word_vectors_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_zero_padding_1d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tpk_zero_padding_2d' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='api.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='tpk_dtype' id='b2430716'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TPK_FLOAT32' value='0'/>
      <enumerator name='TPK_FLOAT64' value='1'/>
      <enumerator name='TPK_INT32' value='2'/>
      <enumerator name='TPK_INT64' value='3'/>
      <enumerator name='TPK_UINT8' value='4'/>
    </enum-decl>
    <enum-decl name='tpk_optimizer_variant' id='1cf6aa9f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TPK_VARIANT_DEFAULT' value='0'/>
      <enumerator name='TPK_RMSPROP_KERAS' value='0'/>
      <enumerator name='TPK_RMSPROP_TF_TRAIN' value='1'/>
      <enumerator name='TPK_RMSPROP_KERAS_LEGACY' value='2'/>
      <enumerator name='TPK_ADAGRAD_KERAS_LEGACY' value='3'/>
    </enum-decl>
    <enum-decl name='tpk_precision' id='a442cf5a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TPK_PRECISION_DEFAULT' value='0'/>
      <enumerator name='TPK_PRECISION_F32' value='1'/>
      <enumerator name='TPK_PRECISION_BF16' value='2'/>
      <enumerator name='TPK_PRECISION_MIXED_BF16' value='3'/>
    </enum-decl>
    <enum-decl name='tpk_status' id='e6b4f968'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TPK_OK' value='0'/>
      <enumerator name='TPK_ERROR_ARGUMENT' value='1'/>
      <enumerator name='TPK_ERROR_SHAPE' value='2'/>
      <enumerator name='TPK_ERROR_DATA' value='3'/>
      <enumerator name='TPK_ERROR_STATE' value='4'/>
      <enumerator name='TPK_ERROR_UNSUPPORTED' value='5'/>
      <enumerator name='TPK_ERROR_MEMORY' value='6'/>
      <enumerator name='TPK_ERROR_NOT_FOUND' value='7'/>
      <enumerator name='TPK_ERROR_IO' value='8'/>
      <enumerator name='TPK_ERROR_FORMAT' value='9'/>
      <enumerator name='TPK_ERROR_NUMERIC' value='10'/>
      <enumerator name='TPK_ERROR_INTERNAL' value='11'/>
      <enumerator name='TPK_ERROR_INTERRUPTED' value='12'/>
    </enum-decl>
    <enum-decl name='tpk_step' id='a44f6834'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TPK_STEP_TRAIN' value='0'/>
      <enumerator name='TPK_STEP_TEST' value='1'/>
      <enumerator name='TPK_STEP_PREDICT' value='2'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='tpk_activation_options' size-in-bits='192' is-struct='yes' visibility='default' id='e5b2eb62'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_adapt_options' size-in-bits='128' is-struct='yes' visibility='default' id='c4340fb4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='accumulate' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_additive_attention_options' size-in-bits='256' is-struct='yes' visibility='default' id='6c47d7af'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='use_scale' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dropout' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_allocator_options' size-in-bits='320' is-struct='yes' visibility='default' id='1475d101'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='allocate' type-id='c9bbbd5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reallocate' type-id='c3d6bc56' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='release' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_array' size-in-bits='704' is-struct='yes' visibility='default' id='b237cb38'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_attention_options' size-in-bits='320' is-struct='yes' visibility='default' id='0cba93b6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='score_mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dropout' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='use_scale' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_backup_and_restore_options' size-in-bits='320' is-struct='yes' visibility='default' id='e623d65f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backup_dir' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='save_freq' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_to_keep' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='skip_data_check' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='verbose' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='reserved' type-id='0f562bd0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_batch_normalization_options' size-in-bits='1024' is-struct='yes' visibility='default' id='d92b529a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='momentum' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='epsilon' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='center' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='464'>
        <var-decl name='scale' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='synchronized' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='beta_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='gamma_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='moving_mean_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='moving_variance_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='beta_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='gamma_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='beta_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='gamma_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_batch_options' size-in-bits='128' is-struct='yes' visibility='default' id='7bf8d990'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='drop_remainder' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='pad' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='80'>
        <var-decl name='reserved' type-id='0f562bd0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_bidirectional_options' size-in-bits='576' is-struct='yes' visibility='default' id='7d20c617'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cell' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='layer' type-id='3ac6c7b5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='merge_mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='backward_cell' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='backward_layer' type-id='3ac6c7b5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='initial_state' type-id='a261dfc7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_buffer' size-in-bits='128' is-struct='yes' visibility='default' id='3e1e3999'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='361f7a7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_cache_options' size-in-bits='128' is-struct='yes' visibility='default' id='dd7a65c6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_call_options' size-in-bits='256' is-struct='yes' visibility='default' id='9d6130da'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='training' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='80'>
        <var-decl name='use_causal_mask' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='88'>
        <var-decl name='return_attention_scores' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='attention_mask' type-id='30506ff3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mask' type-id='30506ff3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_callback_options' size-in-bits='768' is-struct='yes' visibility='default' id='a53413c1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='on_train_begin' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='on_train_end' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='on_epoch_begin' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='on_epoch_end' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='on_train_batch_begin' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='on_train_batch_end' type-id='9ffda4d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='log_names' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='save_state' type-id='4b17a0d9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='restore_state' type-id='9729d5dd' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_callbacks' size-in-bits='128' is-struct='yes' visibility='default' id='67b0633d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='6ce2b3ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_center_crop_options' size-in-bits='320' is-struct='yes' visibility='default' id='a92c7edc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='height' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_classify_options' size-in-bits='192' is-struct='yes' visibility='default' id='bd3994a8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='from_logits' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_compile_options' size-in-bits='1152' is-struct='yes' visibility='default' id='e8e6ea3d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='optimizer' type-id='f865ee82' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='loss' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='losses' type-id='91d6ee07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='loss_weights' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='metrics' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='weighted_metrics' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='metric_options' type-id='91d6ee07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='strategy' type-id='3f333e93' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='precision' type-id='8e76a306' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='disabled_rewrites' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='amend' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1096'>
        <var-decl name='check_memory' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1112'>
        <var-decl name='reserved' type-id='0f4ddd0b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_concatenate_options' size-in-bits='192' is-struct='yes' visibility='default' id='091843d9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_conv_2d_options' size-in-bits='2688' is-struct='yes' visibility='default' id='70ce3a45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='filters' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kernel_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='strides' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='dilation_rate' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='groups' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='kernel_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='kernel_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='kernel_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_conv_2d_transpose_options' size-in-bits='3200' is-struct='yes' visibility='default' id='7508c9bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='filters' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kernel_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='strides' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='output_padding' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='dilation_rate' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='kernel_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2880'>
        <var-decl name='kernel_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2944'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3008'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='kernel_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3136'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_cropping_1d_options' size-in-bits='704' is-struct='yes' visibility='default' id='f0eb60e2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cropping' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_cropping_2d_options' size-in-bits='768' is-struct='yes' visibility='default' id='325cfccd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cropping' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_csv_field' size-in-bits='192' is-struct='yes' visibility='default' id='47a90572'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='columns' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_csv_fields' size-in-bits='192' is-struct='yes' visibility='default' id='d012e093'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='140caa89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='item_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_csv_logger_options' size-in-bits='256' is-struct='yes' visibility='default' id='4acc191b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='filename' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='separator' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='append' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_csv_options' size-in-bits='768' is-struct='yes' visibility='default' id='bc95c0b8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='columns' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='column_names' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='separator' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='encoding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='decimal' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='skip_lines' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='missing_value' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='literal_quotes' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='verbatim' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='720'>
        <var-decl name='reserved' type-id='0f562bd0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_csv_writer_options' size-in-bits='128' is-struct='yes' visibility='default' id='7a94631c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stream' type-id='822cd80b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_custom_options' size-in-bits='576' is-struct='yes' visibility='default' id='f38da90d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='function' type-id='03672086' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='class_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='output_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='open_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='supports_masking' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='520'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_custom_weight_options' size-in-bits='960' is-struct='yes' visibility='default' id='2fa80224'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='trainable' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_data' size-in-bits='640' is-struct='yes' visibility='default' id='b738666b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='x' type-id='d282434b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='x_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='y' type-id='d282434b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='y_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='sample_weight' type-id='d282434b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='sample_weight_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='class_weight' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='dataset' type-id='39b85078' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_dense_options' size-in-bits='768' is-struct='yes' visibility='default' id='80ad997b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='units' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kernel_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='kernel_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='kernel_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_depthwise_conv_2d_options' size-in-bits='2624' is-struct='yes' visibility='default' id='8d8507f3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kernel_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='strides' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='depth_multiplier' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='dilation_rate' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='depthwise_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='depthwise_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='depthwise_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_dot_options' size-in-bits='768' is-struct='yes' visibility='default' id='cccbe547'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axes' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='normalize' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_dropout_options' size-in-bits='768' is-struct='yes' visibility='default' id='a35a5fd7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='noise_shape' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_early_stopping_options' size-in-bits='576' is-struct='yes' visibility='default' id='ab672c72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='monitor' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='min_delta' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='patience' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='baseline' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='restore_best_weights' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='verbose' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='start_from_epoch' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_elu_options' size-in-bits='256' is-struct='yes' visibility='default' id='c8fd5428'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='alpha' type-id='e1a10012' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_embedding_options' size-in-bits='512' is-struct='yes' visibility='default' id='893cd555'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='input_dim' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='output_dim' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='embeddings_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='embeddings_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='embeddings_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='mask_zero' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_evaluate_options' size-in-bits='256' is-struct='yes' visibility='default' id='5ccf2dd9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='verbose' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_export_stablehlo_options' size-in-bits='320' is-struct='yes' visibility='default' id='d133d3fb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='step' type-id='00166d90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='0394f008' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='open_size' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_feature' size-in-bits='768' is-struct='yes' visibility='default' id='585532a7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='default_value' type-id='d282434b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_features' size-in-bits='192' is-struct='yes' visibility='default' id='e21f03bc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='3a675c9a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='item_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_fit_event' size-in-bits='512' is-struct='yes' visibility='default' id='dacb5da5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='model' type-id='ec609b36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='epoch' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='batch' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='logs' type-id='a4ae2206' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='stop_training' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='error' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='resumes' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_fit_options' size-in-bits='896' is-struct='yes' visibility='default' id='6593b013'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='epochs' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='validation_split' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shuffle' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='verbose' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='initial_epoch' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='steps_per_epoch' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='steps_per_execution' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='validation_data' type-id='0394f008' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='validation_batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='validation_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='validation_freq' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='callbacks' type-id='591f64a2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_flatten_options' size-in-bits='192' is-struct='yes' visibility='default' id='fb52099a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_from_arrays_options' size-in-bits='128' is-struct='yes' visibility='default' id='a72b3acb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='borrow' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_from_generator_options' size-in-bits='192' is-struct='yes' visibility='default' id='1569a7c8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_gaussian_noise_options' size-in-bits='192' is-struct='yes' visibility='default' id='6840dac8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stddev' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_global_average_pooling_1d_options' size-in-bits='256' is-struct='yes' visibility='default' id='b13ed402'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keepdims' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_global_max_pooling_1d_options' size-in-bits='256' is-struct='yes' visibility='default' id='4aa14105'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keepdims' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_graph_options' size-in-bits='128' is-struct='yes' visibility='default' id='928ed5a4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_hub_options' size-in-bits='256' is-struct='yes' visibility='default' id='4181c18b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sha256' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='revision' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_crop_options' size-in-bits='640' is-struct='yes' visibility='default' id='cbae5006'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='height' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='top' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='left' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='random' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='index' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_dataset_options' size-in-bits='1984' is-struct='yes' visibility='default' id='e6fbf0ca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='label_mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='class_names' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='color_mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='batch_size' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='image_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='interpolation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='validation_split' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='subset' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='random_flip' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='random_crop' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1952'>
        <var-decl name='shuffle' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1968'>
        <var-decl name='crop_to_aspect_ratio' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1976'>
        <var-decl name='ignore_errors' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_decode_options' size-in-bits='384' is-struct='yes' visibility='default' id='188ad3ae'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='channels' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_pixels' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dct_method' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bits' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_flip_options' size-in-bits='256' is-struct='yes' visibility='default' id='5e4b65bf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='horizontal' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='vertical' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='80'>
        <var-decl name='random' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='index' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_resize_options' size-in-bits='320' is-struct='yes' visibility='default' id='d973e854'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='height' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='interpolation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='antialias' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='crop_to_aspect_ratio' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_image_save_options' size-in-bits='192' is-struct='yes' visibility='default' id='1b89f1f5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='quality' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_imdb_options' size-in-bits='192' is-struct='yes' visibility='default' id='5a9bf22e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='num_words' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='maxlen' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_input_options' size-in-bits='832' is-struct='yes' visibility='default' id='a2434334'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_interleave_options' size-in-bits='256' is-struct='yes' visibility='default' id='32a328a7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cycle_length' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block_length' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_isolation_options' size-in-bits='192' is-struct='yes' visibility='default' id='82a8a95c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='timeout_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_iterator_options' size-in-bits='448' is-struct='yes' visibility='default' id='6a9dd51c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='round' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='share' type-id='d74b8cb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='position' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='position_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_layer_normalization_options' size-in-bits='1280' is-struct='yes' visibility='default' id='8e794727'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='epsilon' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='center' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='848'>
        <var-decl name='scale' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='rms_scaling' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='beta_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='gamma_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='beta_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='gamma_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='beta_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='gamma_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_leaky_relu_options' size-in-bits='256' is-struct='yes' visibility='default' id='3ff517c3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='negative_slope' type-id='e1a10012' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_learning_rate_scheduler_options' size-in-bits='256' is-struct='yes' visibility='default' id='34dea1b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='schedule' type-id='4ee80647' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='verbose' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_list_files_options' size-in-bits='192' is-struct='yes' visibility='default' id='75176f92'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='shuffle' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_live_plot_options' size-in-bits='192' is-struct='yes' visibility='default' id='43635188'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='title' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_load_options' size-in-bits='256' is-struct='yes' visibility='default' id='e81702aa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compile' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='isolation' type-id='118934a7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_load_weights_options' size-in-bits='384' is-struct='yes' visibility='default' id='ec857730'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='by_name' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='skip_mismatch' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='80'>
        <var-decl name='include_optimizer' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='isolation' type-id='118934a7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='left_out' type-id='f30b7aa7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='vocabulary' type-id='f1175eb3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_map_options' size-in-bits='320' is-struct='yes' visibility='default' id='5e8abcfa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='free_user_data' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='one_at_a_time' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_masking_options' size-in-bits='192' is-struct='yes' visibility='default' id='bd6eecf4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='mask_value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_max_pooling_2d_options' size-in-bits='1408' is-struct='yes' visibility='default' id='e82614d0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='pool_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='strides' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_measure_options' size-in-bits='1216' is-struct='yes' visibility='default' id='34fa3b3c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='label' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='output' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='label_smoothing' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ignore_class' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='delta' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='k' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='threshold' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='thresholds' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='num_thresholds' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='curve' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='function' type-id='9c088a43' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sparse_targets' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1160'>
        <var-decl name='from_logits' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1168'>
        <var-decl name='weighted' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1176'>
        <var-decl name='reserved' type-id='0f4ddd0b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_measures' size-in-bits='128' is-struct='yes' visibility='default' id='0c6766de'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='988105aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_merge_options' size-in-bits='128' is-struct='yes' visibility='default' id='b8f329e4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_model_checkpoint_options' size-in-bits='512' is-struct='yes' visibility='default' id='cf084126'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='filepath' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='monitor' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='save_best_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='save_weights_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='verbose' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='save_freq' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='initial_value_threshold' type-id='e1a10012' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_model_options' size-in-bits='448' is-struct='yes' visibility='default' id='d3b7383d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='inputs' type-id='a261dfc7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='outputs' type-id='a261dfc7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='sequential' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='392'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_advice' size-in-bits='704' is-struct='yes' visibility='default' id='9a927c0a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='steps_per_execution' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='precision' type-id='8e76a306' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='old_width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='new_width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='step_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='examples_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='hbm_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_buffer' size-in-bits='256' is-struct='yes' visibility='default' id='11000ec8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='shape' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='unpadded_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_layer' size-in-bits='512' is-struct='yes' visibility='default' id='716e8f13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='class_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='padded_flops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='traffic_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='hbm_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='hbm_unpadded_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_moment' size-in-bits='128' is-struct='yes' visibility='default' id='d5bff522'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='hbm_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_scale' size-in-bits='192' is-struct='yes' visibility='default' id='d18c7fdc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cores' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='examples_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='same_batch_examples_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_modelled_summary' size-in-bits='1664' is-struct='yes' visibility='default' id='e910e69a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cores' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='steps_per_execution' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='step' type-id='00166d90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='precision' type-id='8e76a306' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='fits' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='hbm_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='hbm_unpadded_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='hbm_capacity_bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='largest_batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='step_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='examples_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='mxu_percent' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='bound' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='compute_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='vector_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='memory_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='interconnect_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='launch_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='input_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='dispatch_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='flops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='padded_flops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='peak_flops_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='peak_hbm_bytes_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='evidence' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_multi_head_attention_options' size-in-bits='2112' is-struct='yes' visibility='default' id='a6be38cf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='num_heads' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key_dim' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value_dim' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='dropout' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='use_gate' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='output_shape' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='attention_axes' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='sliding_window' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='kernel_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='kernel_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='kernel_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_names' size-in-bits='128' is-struct='yes' visibility='default' id='ccf6dca1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_nodes' size-in-bits='128' is-struct='yes' visibility='default' id='238a29e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='eca1f086' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_normalization_options' size-in-bits='1024' is-struct='yes' visibility='default' id='51309299'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='mean' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='variance' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='scalar' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='968'>
        <var-decl name='invert' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='976'>
        <var-decl name='reserved' type-id='0f562bd0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_npz_save_options' size-in-bits='128' is-struct='yes' visibility='default' id='26b2c5da'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compressed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_numbers' size-in-bits='128' is-struct='yes' visibility='default' id='03991c83'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_optimizer_options' size-in-bits='1600' is-struct='yes' visibility='default' id='398b9803'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='learning_rate' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='schedule' type-id='2f94e594' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='momentum' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='rho' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='beta_1' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='beta_2' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='epsilon' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='initial_accumulator_value' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='weight_decay' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='clipnorm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='clipvalue' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='global_clipnorm' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='decay' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='gradient_accumulation_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='variant' type-id='d1968763' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='nesterov' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1576'>
        <var-decl name='centered' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1584'>
        <var-decl name='amsgrad' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1592'>
        <var-decl name='scale_with_replicas' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_optional_bool' size-in-bits='16' is-struct='yes' visibility='default' id='0ea7d59c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8'>
        <var-decl name='is_set' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_optional_double' size-in-bits='128' is-struct='yes' visibility='default' id='440d0f19'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='is_set' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_optional_int64' size-in-bits='128' is-struct='yes' visibility='default' id='c52999ff'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='is_set' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_pad_sequences_options' size-in-bits='320' is-struct='yes' visibility='default' id='0c25c868'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='maxlen' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='truncating' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='d351502e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_permute_options' size-in-bits='704' is-struct='yes' visibility='default' id='37af157a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='dims' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_plot_options' size-in-bits='192' is-struct='yes' visibility='default' id='c19ca2b1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='title' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='initial_epoch' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_predict_options' size-in-bits='320' is-struct='yes' visibility='default' id='749f3e61'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='verbose' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rows' type-id='cb785ebf' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_prelu_options' size-in-bits='896' is-struct='yes' visibility='default' id='823d244e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='alpha_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='alpha_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='alpha_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='shared_axes' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_print_program_options' size-in-bits='256' is-struct='yes' visibility='default' id='33bcf18c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='step' type-id='00166d90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='host' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='open_size' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_profile_options' size-in-bits='448' is-struct='yes' visibility='default' id='e9c16e71'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cores' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='steps_per_execution' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='open_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='step' type-id='00166d90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='precision' type-id='8e76a306' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_ranks' size-in-bits='64' is-struct='yes' visibility='default' id='90522a8e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='count' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_recurrent_options' size-in-bits='1344' is-struct='yes' visibility='default' id='f6ccce7a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='units' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='recurrent_activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='unit_forget_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='reset_after' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='368'>
        <var-decl name='return_sequences' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='376'>
        <var-decl name='return_state' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='go_backwards' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='392'>
        <var-decl name='stateful' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='zero_output_for_mask' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='dropout' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='recurrent_dropout' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='kernel_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='recurrent_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='kernel_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='recurrent_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='kernel_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='recurrent_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='initial_state' type-id='a261dfc7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_reduce_lr_on_plateau_options' size-in-bits='704' is-struct='yes' visibility='default' id='fdff0c48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='monitor' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='factor' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='patience' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='min_delta' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='cooldown' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='min_lr' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='verbose' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='648'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_relu_options' size-in-bits='384' is-struct='yes' visibility='default' id='cf9c77c8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_value' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='negative_slope' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='threshold' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_remote_options' size-in-bits='512' is-struct='yes' visibility='default' id='a0e98e4c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='gcs_token' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='https_token' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='https_origin' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='retries' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='first_delay_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='timeout_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_repeat_vector_options' size-in-bits='192' is-struct='yes' visibility='default' id='4b051717'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='n' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_rescaling_options' size-in-bits='384' is-struct='yes' visibility='default' id='8e2eb6ca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='scale' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='offset' type-id='5dac5ba4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_reshape_options' size-in-bits='704' is-struct='yes' visibility='default' id='3c0f3e6e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='target_shape' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_resizing_options' size-in-bits='512' is-struct='yes' visibility='default' id='3bbfb141'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='height' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='interpolation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='crop_to_aspect_ratio' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='pad_to_aspect_ratio' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='antialias' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fill_value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_row_range' size-in-bits='128' is-struct='yes' visibility='default' id='1c1f0ecf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='first' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_save_options' size-in-bits='192' is-struct='yes' visibility='default' id='74598367'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='keras' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='include_optimizer' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='vocabulary' type-id='1005f618' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_save_weights_options' size-in-bits='128' is-struct='yes' visibility='default' id='bc2f5b49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='vocabulary' type-id='1005f618' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_schedule_options' size-in-bits='1216' is-struct='yes' visibility='default' id='cea89c4b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='decay_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='decay_rate' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='end_learning_rate' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='power' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='alpha' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='boundaries' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='values' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='function' type-id='2fb95ce0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='user_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='warmup_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='warmup_target' type-id='e1a10012' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='staircase' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1160'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_separable_conv_2d_options' size-in-bits='2880' is-struct='yes' visibility='default' id='6b95c6fd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='filters' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kernel_size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='strides' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='padding' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='dilation_rate' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='depth_multiplier' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='activation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='use_bias' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='depthwise_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='pointwise_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='bias_initializer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='depthwise_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='pointwise_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='bias_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='activity_regularizer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='depthwise_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2752'>
        <var-decl name='pointwise_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2816'>
        <var-decl name='bias_constraint' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_sequence' size-in-bits='128' is-struct='yes' visibility='default' id='274744d2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ids' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_servable_options' size-in-bits='256' is-struct='yes' visibility='default' id='93a228fe'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_batch_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='open_sizes' type-id='5dac5ba4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_servable_port' size-in-bits='704' is-struct='yes' visibility='default' id='0a23bcdb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dtype' type-id='096b79f2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_serving_workspace_options' size-in-bits='128' is-struct='yes' visibility='default' id='c878face'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='d351502e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_shape' size-in-bits='576' is-struct='yes' visibility='default' id='f6f6bc2c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dims' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_shuffle_options' size-in-bits='192' is-struct='yes' visibility='default' id='2ad27ae9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reshuffle_each_iteration' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='144'>
        <var-decl name='reserved' type-id='0f562bd0' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_softmax_options' size-in-bits='704' is-struct='yes' visibility='default' id='3a50ad26'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='axis' type-id='575ed32f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_spatial_dropout_1d_options' size-in-bits='192' is-struct='yes' visibility='default' id='bb9e3146'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_spatial_dropout_2d_options' size-in-bits='256' is-struct='yes' visibility='default' id='cbd2e9e1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_strategy_options' size-in-bits='384' is-struct='yes' visibility='default' id='8c6304bf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cores' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='pjrt_plugin' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mpi_communicator' type-id='7fbcb7f3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='timeout_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_tensorboard_options' size-in-bits='256' is-struct='yes' visibility='default' id='101f087b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='log_dir' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='update_freq' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='histogram_freq' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_text_vectorization_options' size-in-bits='896' is-struct='yes' visibility='default' id='9b89ec7f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_tokens' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='standardize' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='split' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ngrams' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ngram_widths' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='output_mode' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='output_sequence_length' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='vocabulary' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='idf_weights' type-id='5dac5ba4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='pad_to_max_tokens' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='840'>
        <var-decl name='reserved' type-id='d3538ec5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_tfrecord_options' size-in-bits='128' is-struct='yes' visibility='default' id='94413925'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='num_parallel_reads' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_tfrecord_writer_options' size-in-bits='128' is-struct='yes' visibility='default' id='711f034b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compression_type' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_time_distributed_options' size-in-bits='192' is-struct='yes' visibility='default' id='cad4ff5d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='model' type-id='ec609b36' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_tokenizer_options' size-in-bits='704' is-struct='yes' visibility='default' id='9e9de85d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pad_sequences' type-id='1c733e67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='num_words' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='filters' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='split' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='oov_token' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lower' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='char_level' type-id='1b5168fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='index_from' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='start_char' type-id='89274672' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='oov_char' type-id='89274672' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_tpu_monitor_options' size-in-bits='320' is-struct='yes' visibility='default' id='6acd4ffa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='trace_path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='trace_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='trace_skipped_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_up_sampling_1d_options' size-in-bits='192' is-struct='yes' visibility='default' id='37cf3793'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_up_sampling_2d_options' size-in-bits='832' is-struct='yes' visibility='default' id='84b8c574'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='interpolation' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_word_vectors_options' size-in-bits='256' is-struct='yes' visibility='default' id='36d99049'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='words' type-id='002f0f7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='input_dim' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tpk_zero_padding_2d_options' size-in-bits='768' is-struct='yes' visibility='default' id='1c9055ff'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='padding' type-id='575ed32f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='data_format' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='FILE' type-id='ec1ed955' id='aa12d1ba'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='tpk_activation_options' type-id='e5b2eb62' id='77d06a33'/>
    <typedef-decl name='tpk_adapt_options' type-id='c4340fb4' id='69ad873f'/>
    <typedef-decl name='tpk_additive_attention_options' type-id='6c47d7af' id='2ed2955a'/>
    <typedef-decl name='tpk_allocator_options' type-id='1475d101' id='dc368622'/>
    <typedef-decl name='tpk_array' type-id='b237cb38' id='d38bacd3'/>
    <typedef-decl name='tpk_attention_options' type-id='0cba93b6' id='b666c31d'/>
    <typedef-decl name='tpk_average_pooling_1d_options' type-id='8d15b2a9' id='c6de74dd'/>
    <typedef-decl name='tpk_average_pooling_2d_options' type-id='8d15b2a9' id='6cc677b2'/>
    <typedef-decl name='tpk_backup_and_restore_options' type-id='e623d65f' id='cbe3d6d6'/>
    <typedef-decl name='tpk_batch_normalization_options' type-id='d92b529a' id='712c9ca9'/>
    <typedef-decl name='tpk_batch_options' type-id='7bf8d990' id='63151167'/>
    <typedef-decl name='tpk_bidirectional_options' type-id='7d20c617' id='1fdbd8fc'/>
    <typedef-decl name='tpk_buffer' type-id='3e1e3999' id='9b43bafc'/>
    <typedef-decl name='tpk_cache_options' type-id='dd7a65c6' id='d1e682cd'/>
    <typedef-decl name='tpk_call_options' type-id='9d6130da' id='bea1266f'/>
    <typedef-decl name='tpk_callback' type-id='bc54499c' id='2974f665'/>
    <typedef-decl name='tpk_callback_options' type-id='a53413c1' id='a96532c0'/>
    <typedef-decl name='tpk_callbacks' type-id='67b0633d' id='591f64a2'/>
    <typedef-decl name='tpk_center_crop_options' type-id='a92c7edc' id='b89b9a3f'/>
    <typedef-decl name='tpk_classify_options' type-id='bd3994a8' id='41699559'/>
    <typedef-decl name='tpk_compile_options' type-id='e8e6ea3d' id='ba80a3b2'/>
    <typedef-decl name='tpk_concatenate_options' type-id='091843d9' id='fb3a6eb2'/>
    <typedef-decl name='tpk_conv_1d_options' type-id='db6e000a' id='ea000355'/>
    <typedef-decl name='tpk_conv_1d_transpose_options' type-id='fc803932' id='3144658d'/>
    <typedef-decl name='tpk_conv_2d_options' type-id='70ce3a45' id='db6e000a'/>
    <typedef-decl name='tpk_conv_2d_transpose_options' type-id='7508c9bd' id='fc803932'/>
    <typedef-decl name='tpk_cropping_1d_options' type-id='f0eb60e2' id='926823d1'/>
    <typedef-decl name='tpk_cropping_2d_options' type-id='325cfccd' id='601025b6'/>
    <typedef-decl name='tpk_csv' type-id='8470c2cd' id='74dae792'/>
    <typedef-decl name='tpk_csv_field' type-id='47a90572' id='9a129fe9'/>
    <typedef-decl name='tpk_csv_fields' type-id='d012e093' id='25513f6e'/>
    <typedef-decl name='tpk_csv_logger_options' type-id='4acc191b' id='7aea8ed6'/>
    <typedef-decl name='tpk_csv_options' type-id='bc95c0b8' id='ab21b583'/>
    <typedef-decl name='tpk_csv_writer' type-id='1ab1c039' id='7a631858'/>
    <typedef-decl name='tpk_csv_writer_options' type-id='7a94631c' id='9219dae5'/>
    <typedef-decl name='tpk_custom_call' type-id='f42ad121' id='bd595316'/>
    <typedef-decl name='tpk_custom_function' type-id='713659af' id='03672086'/>
    <typedef-decl name='tpk_custom_options' type-id='f38da90d' id='fc5421dc'/>
    <typedef-decl name='tpk_custom_weight_options' type-id='2fa80224' id='fe7c38db'/>
    <typedef-decl name='tpk_data' type-id='b738666b' id='af72d522'/>
    <typedef-decl name='tpk_dataset' type-id='70357619' id='fd87fc92'/>
    <typedef-decl name='tpk_dense_options' type-id='80ad997b' id='4655a89c'/>
    <typedef-decl name='tpk_depthwise_conv_1d_options' type-id='93ff804c' id='9886dccb'/>
    <typedef-decl name='tpk_depthwise_conv_2d_options' type-id='8d8507f3' id='93ff804c'/>
    <typedef-decl name='tpk_dot_options' type-id='cccbe547' id='e43fdddc'/>
    <typedef-decl name='tpk_dropout_options' type-id='a35a5fd7' id='d442365c'/>
    <typedef-decl name='tpk_dtype' type-id='b2430716' id='096b79f2'/>
    <typedef-decl name='tpk_early_stopping_options' type-id='ab672c72' id='3bcdf62b'/>
    <typedef-decl name='tpk_elu_options' type-id='c8fd5428' id='b28c778b'/>
    <typedef-decl name='tpk_embedding_options' type-id='893cd555' id='723326be'/>
    <typedef-decl name='tpk_evaluate_options' type-id='5ccf2dd9' id='6fc4ea04'/>
    <typedef-decl name='tpk_export_stablehlo_options' type-id='d133d3fb' id='a022d8fe'/>
    <typedef-decl name='tpk_feature' type-id='585532a7' id='18a871e4'/>
    <typedef-decl name='tpk_features' type-id='e21f03bc' id='682ad0b5'/>
    <typedef-decl name='tpk_filter_function' type-id='6c405d3b' id='993a00ad'/>
    <typedef-decl name='tpk_fit_event' type-id='dacb5da5' id='28adaed6'/>
    <typedef-decl name='tpk_fit_hook' type-id='17c5f1bb' id='9ffda4d5'/>
    <typedef-decl name='tpk_fit_options' type-id='6593b013' id='6390d8b4'/>
    <typedef-decl name='tpk_flatten_options' type-id='fb52099a' id='96eab1b9'/>
    <typedef-decl name='tpk_from_arrays_options' type-id='a72b3acb' id='598718ec'/>
    <typedef-decl name='tpk_from_generator_options' type-id='1569a7c8' id='2748b47d'/>
    <typedef-decl name='tpk_gaussian_noise_options' type-id='6840dac8' id='2ec4fde9'/>
    <typedef-decl name='tpk_generator' type-id='d748a84d' id='07d8e24f'/>
    <typedef-decl name='tpk_global_average_pooling_1d_options' type-id='b13ed402' id='c3a2b8d9'/>
    <typedef-decl name='tpk_global_average_pooling_2d_options' type-id='c3a2b8d9' id='2d20d6be'/>
    <typedef-decl name='tpk_global_max_pooling_1d_options' type-id='4aa14105' id='6dd7d3c2'/>
    <typedef-decl name='tpk_global_max_pooling_2d_options' type-id='6dd7d3c2' id='862eedad'/>
    <typedef-decl name='tpk_graph' type-id='03684ed1' id='467dcdaa'/>
    <typedef-decl name='tpk_graph_options' type-id='928ed5a4' id='0991b20b'/>
    <typedef-decl name='tpk_gru_options' type-id='a01ee3cd' id='9316f86f'/>
    <typedef-decl name='tpk_history' type-id='d7a9147d' id='31285072'/>
    <typedef-decl name='tpk_hub_options' type-id='4181c18b' id='d39446fc'/>
    <typedef-decl name='tpk_image' type-id='2ce5e038' id='4182b057'/>
    <typedef-decl name='tpk_image_crop_options' type-id='cbae5006' id='27ffa81f'/>
    <typedef-decl name='tpk_image_dataset_options' type-id='e6fbf0ca' id='b066c76d'/>
    <typedef-decl name='tpk_image_decode_options' type-id='188ad3ae' id='05de37db'/>
    <typedef-decl name='tpk_image_flip_options' type-id='5e4b65bf' id='9c95e3da'/>
    <typedef-decl name='tpk_image_resize_options' type-id='d973e854' id='c592aa8d'/>
    <typedef-decl name='tpk_image_save_options' type-id='1b89f1f5' id='2c507dd0'/>
    <typedef-decl name='tpk_imdb' type-id='6dea5c2f' id='a3f05466'/>
    <typedef-decl name='tpk_imdb_options' type-id='5a9bf22e' id='f4b42f1f'/>
    <typedef-decl name='tpk_input_options' type-id='a2434334' id='b4dd574f'/>
    <typedef-decl name='tpk_interleave_function' type-id='8a22354c' id='773c8550'/>
    <typedef-decl name='tpk_interleave_options' type-id='32a328a7' id='46d7e0b6'/>
    <typedef-decl name='tpk_isolation_options' type-id='82a8a95c' id='17b18867'/>
    <typedef-decl name='tpk_item' type-id='797e6764' id='a66aaf69'/>
    <typedef-decl name='tpk_iterator' type-id='4086f239' id='0ae08518'/>
    <typedef-decl name='tpk_iterator_options' type-id='6a9dd51c' id='ac4b77a5'/>
    <typedef-decl name='tpk_layer' type-id='00ccd7cc' id='cf83419f'/>
    <typedef-decl name='tpk_layer_normalization_options' type-id='8e794727' id='903841bc'/>
    <typedef-decl name='tpk_leaky_relu_options' type-id='3ff517c3' id='d1f62fee'/>
    <typedef-decl name='tpk_learning_rate_scheduler_options' type-id='34dea1b3' id='363a7404'/>
    <typedef-decl name='tpk_list_files_options' type-id='75176f92' id='c9c4504b'/>
    <typedef-decl name='tpk_live_plot_options' type-id='43635188' id='ff0417b3'/>
    <typedef-decl name='tpk_load_options' type-id='e81702aa' id='880fec2b'/>
    <typedef-decl name='tpk_load_weights_options' type-id='ec857730' id='290655b5'/>
    <typedef-decl name='tpk_logs' type-id='496d4ff0' id='ea178551'/>
    <typedef-decl name='tpk_lstm_options' type-id='a01ee3cd' id='14bfdebd'/>
    <typedef-decl name='tpk_map_function' type-id='3a04b5c2' id='cb1dd17d'/>
    <typedef-decl name='tpk_map_options' type-id='5e8abcfa' id='24bb4d81'/>
    <typedef-decl name='tpk_masking_options' type-id='bd6eecf4' id='61b1a4df'/>
    <typedef-decl name='tpk_max_pooling_1d_options' type-id='8d15b2a9' id='382d720e'/>
    <typedef-decl name='tpk_max_pooling_2d_options' type-id='e82614d0' id='8d15b2a9'/>
    <typedef-decl name='tpk_measure_function' type-id='90c81bb3' id='9c088a43'/>
    <typedef-decl name='tpk_measure_options' type-id='34fa3b3c' id='5a0faf97'/>
    <typedef-decl name='tpk_measures' type-id='0c6766de' id='91d6ee07'/>
    <typedef-decl name='tpk_merge_options' type-id='b8f329e4' id='2a41cd7b'/>
    <typedef-decl name='tpk_mnist' type-id='bf2e5bf0' id='48ec8417'/>
    <typedef-decl name='tpk_model' type-id='b7077ae0' id='b75a9a2f'/>
    <typedef-decl name='tpk_model_checkpoint_options' type-id='cf084126' id='f568bb87'/>
    <typedef-decl name='tpk_model_options' type-id='d3b7383d' id='f715f02e'/>
    <typedef-decl name='tpk_modelled_advice' type-id='9a927c0a' id='fc9cc199'/>
    <typedef-decl name='tpk_modelled_buffer' type-id='11000ec8' id='6e67c433'/>
    <typedef-decl name='tpk_modelled_layer' type-id='716e8f13' id='3963c47e'/>
    <typedef-decl name='tpk_modelled_moment' type-id='d5bff522' id='7d177cd5'/>
    <typedef-decl name='tpk_modelled_scale' type-id='d18c7fdc' id='65161d89'/>
    <typedef-decl name='tpk_modelled_summary' type-id='e910e69a' id='72e0d9eb'/>
    <typedef-decl name='tpk_mpi_comm' type-id='dac5a2d6' id='9472841b'/>
    <typedef-decl name='tpk_multi_head_attention_options' type-id='a6be38cf' id='3052735e'/>
    <typedef-decl name='tpk_names' type-id='ccf6dca1' id='002f0f7e'/>
    <typedef-decl name='tpk_node' type-id='1c46dad3' id='e0f7590e'/>
    <typedef-decl name='tpk_nodes' type-id='238a29e0' id='a261dfc7'/>
    <typedef-decl name='tpk_normalization_options' type-id='51309299' id='17bf9d46'/>
    <typedef-decl name='tpk_npy' type-id='056fbd14' id='2eb8e20f'/>
    <typedef-decl name='tpk_npz' type-id='086fc1cd' id='2fb8e3a2'/>
    <typedef-decl name='tpk_npz_save_options' type-id='26b2c5da' id='38830f23'/>
    <typedef-decl name='tpk_numbers' type-id='03991c83' id='5dac5ba4'/>
    <typedef-decl name='tpk_optimizer_options' type-id='398b9803' id='956b848c'/>
    <typedef-decl name='tpk_optimizer_variant' type-id='1cf6aa9f' id='d1968763'/>
    <typedef-decl name='tpk_optional_bool' type-id='0ea7d59c' id='1b5168fb'/>
    <typedef-decl name='tpk_optional_double' type-id='440d0f19' id='e1a10012'/>
    <typedef-decl name='tpk_optional_int64' type-id='c52999ff' id='89274672'/>
    <typedef-decl name='tpk_pad_sequences_options' type-id='0c25c868' id='b5700327'/>
    <typedef-decl name='tpk_permute_options' type-id='37af157a' id='356336dd'/>
    <typedef-decl name='tpk_plot_options' type-id='c19ca2b1' id='ee07b4b0'/>
    <typedef-decl name='tpk_precision' type-id='a442cf5a' id='8e76a306'/>
    <typedef-decl name='tpk_predict_options' type-id='749f3e61' id='e9a863e2'/>
    <typedef-decl name='tpk_prelu_options' type-id='823d244e' id='e10f89bd'/>
    <typedef-decl name='tpk_print_program_options' type-id='33bcf18c' id='dcea1fd7'/>
    <typedef-decl name='tpk_profile' type-id='0fcd800c' id='5c7963af'/>
    <typedef-decl name='tpk_profile_options' type-id='e9c16e71' id='865469ae'/>
    <typedef-decl name='tpk_ranks' type-id='90522a8e' id='beb09135'/>
    <typedef-decl name='tpk_recurrent_options' type-id='f6ccce7a' id='a01ee3cd'/>
    <typedef-decl name='tpk_reduce_lr_on_plateau_options' type-id='fdff0c48' id='9f3af5ed'/>
    <typedef-decl name='tpk_relu_options' type-id='cf9c77c8' id='054634a9'/>
    <typedef-decl name='tpk_remote_options' type-id='a0e98e4c' id='6fbe8475'/>
    <typedef-decl name='tpk_repeat_vector_options' type-id='4b051717' id='9714f348'/>
    <typedef-decl name='tpk_rescaling_options' type-id='8e2eb6ca' id='095e1915'/>
    <typedef-decl name='tpk_reshape_options' type-id='3c0f3e6e' id='ac89dfd5'/>
    <typedef-decl name='tpk_resizing_options' type-id='3bbfb141' id='ec336694'/>
    <typedef-decl name='tpk_row_range' type-id='1c1f0ecf' id='2dd70a48'/>
    <typedef-decl name='tpk_safetensors' type-id='1a18b0bc' id='b5885a9f'/>
    <typedef-decl name='tpk_save_options' type-id='74598367' id='8561577e'/>
    <typedef-decl name='tpk_save_weights_options' type-id='bc2f5b49' id='01af3d4c'/>
    <typedef-decl name='tpk_schedule_function' type-id='c6972358' id='2fb95ce0'/>
    <typedef-decl name='tpk_schedule_options' type-id='cea89c4b' id='762b9b46'/>
    <typedef-decl name='tpk_separable_conv_1d_options' type-id='2e70086e' id='3ebabf09'/>
    <typedef-decl name='tpk_separable_conv_2d_options' type-id='6b95c6fd' id='2e70086e'/>
    <typedef-decl name='tpk_sequence' type-id='274744d2' id='1bc8923b'/>
    <typedef-decl name='tpk_servable' type-id='2e27a5ff' id='4f02b266'/>
    <typedef-decl name='tpk_servable_options' type-id='93a228fe' id='70f44d1f'/>
    <typedef-decl name='tpk_servable_port' type-id='0a23bcdb' id='ba2c45e4'/>
    <typedef-decl name='tpk_server' type-id='2810f660' id='e1752165'/>
    <typedef-decl name='tpk_serving_workspace' type-id='0812288f' id='63cb5da8'/>
    <typedef-decl name='tpk_serving_workspace_options' type-id='c878face' id='7fb33bf5'/>
    <typedef-decl name='tpk_shape' type-id='f6f6bc2c' id='575ed32f'/>
    <typedef-decl name='tpk_share_function' type-id='c6eb2e5f' id='d74b8cb6'/>
    <typedef-decl name='tpk_shuffle_options' type-id='2ad27ae9' id='0039e7b2'/>
    <typedef-decl name='tpk_simple_rnn_options' type-id='a01ee3cd' id='4bb89110'/>
    <typedef-decl name='tpk_softmax_options' type-id='3a50ad26' id='f8633aa5'/>
    <typedef-decl name='tpk_spatial_dropout_1d_options' type-id='bb9e3146' id='3c31c4fb'/>
    <typedef-decl name='tpk_spatial_dropout_2d_options' type-id='cbd2e9e1' id='ecc9357c'/>
    <typedef-decl name='tpk_status' type-id='e6b4f968' id='b73fcebc'/>
    <typedef-decl name='tpk_step' type-id='a44f6834' id='00166d90'/>
    <typedef-decl name='tpk_strategy' type-id='e9cfb0c6' id='17965c5b'/>
    <typedef-decl name='tpk_strategy_options' type-id='8c6304bf' id='2a726b92'/>
    <typedef-decl name='tpk_tensor' type-id='b36b90fa' id='c701f9cb'/>
    <typedef-decl name='tpk_tensorboard_options' type-id='101f087b' id='ccc21274'/>
    <typedef-decl name='tpk_text_vectorization_options' type-id='9b89ec7f' id='f4843b8e'/>
    <typedef-decl name='tpk_tfrecord_options' type-id='94413925' id='5e4e53bc'/>
    <typedef-decl name='tpk_tfrecord_writer' type-id='2f2266ea' id='7593d3bd'/>
    <typedef-decl name='tpk_tfrecord_writer_options' type-id='711f034b' id='b22ca5a8'/>
    <typedef-decl name='tpk_time_distributed_options' type-id='cad4ff5d' id='9926b964'/>
    <typedef-decl name='tpk_tokenizer_options' type-id='9e9de85d' id='789cfa16'/>
    <typedef-decl name='tpk_tpu_monitor_options' type-id='6acd4ffa' id='de5b5439'/>
    <typedef-decl name='tpk_up_sampling_1d_options' type-id='37cf3793' id='5e405532'/>
    <typedef-decl name='tpk_up_sampling_2d_options' type-id='84b8c574' id='b858525d'/>
    <typedef-decl name='tpk_vectorizer' type-id='ab315840' id='b2932069'/>
    <typedef-decl name='tpk_vocabulary' type-id='8e15ec9b' id='fc574b32'/>
    <typedef-decl name='tpk_warning_sink' type-id='f30b7aa7' id='60ced03c'/>
    <typedef-decl name='tpk_word_vectors_options' type-id='36d99049' id='c838b394'/>
    <typedef-decl name='tpk_zero_padding_1d_options' type-id='83603820' id='c481a5cf'/>
    <typedef-decl name='tpk_zero_padding_2d_options' type-id='1c9055ff' id='83603820'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='32' id='d351502e'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='40' id='0f4ddd0b'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='48' id='0f562bd0'>
      <subrange length='6' type-id='f0981eeb' id='52fa524b'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='56' id='d3538ec5'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='aa12d1ba' size-in-bits='64' id='822cd80b'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='77d06a33' const='yes' id='cda63d03'/>
    <pointer-type-def type-id='cda63d03' size-in-bits='64' id='e5b2478b'/>
    <qualified-type-def type-id='69ad873f' const='yes' id='1a1d70cf'/>
    <pointer-type-def type-id='1a1d70cf' size-in-bits='64' id='0158b87f'/>
    <qualified-type-def type-id='2ed2955a' const='yes' id='7d9477ca'/>
    <pointer-type-def type-id='7d9477ca' size-in-bits='64' id='90b8b5a0'/>
    <qualified-type-def type-id='dc368622' const='yes' id='86952ef2'/>
    <pointer-type-def type-id='86952ef2' size-in-bits='64' id='b4d8be08'/>
    <qualified-type-def type-id='d38bacd3' const='yes' id='9772aa43'/>
    <pointer-type-def type-id='9772aa43' size-in-bits='64' id='d282434b'/>
    <qualified-type-def type-id='b666c31d' const='yes' id='3b755ccd'/>
    <pointer-type-def type-id='3b755ccd' size-in-bits='64' id='80c13fa5'/>
    <qualified-type-def type-id='c6de74dd' const='yes' id='96a2870d'/>
    <pointer-type-def type-id='96a2870d' size-in-bits='64' id='48dac265'/>
    <qualified-type-def type-id='6cc677b2' const='yes' id='7e49da22'/>
    <pointer-type-def type-id='7e49da22' size-in-bits='64' id='d6423a98'/>
    <qualified-type-def type-id='cbe3d6d6' const='yes' id='2f9c5c46'/>
    <pointer-type-def type-id='2f9c5c46' size-in-bits='64' id='5f257e04'/>
    <qualified-type-def type-id='712c9ca9' const='yes' id='26ca19d9'/>
    <pointer-type-def type-id='26ca19d9' size-in-bits='64' id='0326d989'/>
    <qualified-type-def type-id='63151167' const='yes' id='13a280d7'/>
    <pointer-type-def type-id='13a280d7' size-in-bits='64' id='e5d10e47'/>
    <qualified-type-def type-id='1fdbd8fc' const='yes' id='86e0404c'/>
    <pointer-type-def type-id='86e0404c' size-in-bits='64' id='b9056092'/>
    <qualified-type-def type-id='9b43bafc' const='yes' id='bea558ec'/>
    <pointer-type-def type-id='bea558ec' size-in-bits='64' id='e44abfb2'/>
    <qualified-type-def type-id='d1e682cd' const='yes' id='9094969d'/>
    <pointer-type-def type-id='9094969d' size-in-bits='64' id='50e94215'/>
    <qualified-type-def type-id='bea1266f' const='yes' id='84ff1c9f'/>
    <pointer-type-def type-id='84ff1c9f' size-in-bits='64' id='129a30ef'/>
    <qualified-type-def type-id='2974f665' const='yes' id='7a1af915'/>
    <pointer-type-def type-id='7a1af915' size-in-bits='64' id='77765e2d'/>
    <qualified-type-def type-id='a96532c0' const='yes' id='776420b0'/>
    <pointer-type-def type-id='776420b0' size-in-bits='64' id='8c9f526e'/>
    <qualified-type-def type-id='b89b9a3f' const='yes' id='49be986f'/>
    <pointer-type-def type-id='49be986f' size-in-bits='64' id='5c09b49f'/>
    <qualified-type-def type-id='41699559' const='yes' id='546df6e9'/>
    <pointer-type-def type-id='546df6e9' size-in-bits='64' id='ac1b74f9'/>
    <qualified-type-def type-id='ba80a3b2' const='yes' id='42df9fe2'/>
    <pointer-type-def type-id='42df9fe2' size-in-bits='64' id='0e0887d8'/>
    <qualified-type-def type-id='fb3a6eb2' const='yes' id='93d72f42'/>
    <pointer-type-def type-id='93d72f42' size-in-bits='64' id='23bfa0b8'/>
    <qualified-type-def type-id='ea000355' const='yes' id='46da5845'/>
    <pointer-type-def type-id='46da5845' size-in-bits='64' id='f8b936bd'/>
    <qualified-type-def type-id='3144658d' const='yes' id='d1c8d7bd'/>
    <pointer-type-def type-id='d1c8d7bd' size-in-bits='64' id='d62b62b5'/>
    <qualified-type-def type-id='db6e000a' const='yes' id='9079e43a'/>
    <pointer-type-def type-id='9079e43a' size-in-bits='64' id='7fe20530'/>
    <qualified-type-def type-id='fc803932' const='yes' id='1047b962'/>
    <pointer-type-def type-id='1047b962' size-in-bits='64' id='e8e8ac58'/>
    <qualified-type-def type-id='926823d1' const='yes' id='e2076d81'/>
    <pointer-type-def type-id='e2076d81' size-in-bits='64' id='7cb1a431'/>
    <qualified-type-def type-id='601025b6' const='yes' id='f91133e6'/>
    <pointer-type-def type-id='f91133e6' size-in-bits='64' id='e2148a24'/>
    <qualified-type-def type-id='74dae792' const='yes' id='e1d1a5a2'/>
    <pointer-type-def type-id='e1d1a5a2' size-in-bits='64' id='05079518'/>
    <qualified-type-def type-id='9a129fe9' const='yes' id='c973a4d9'/>
    <pointer-type-def type-id='c973a4d9' size-in-bits='64' id='140caa89'/>
    <qualified-type-def type-id='7aea8ed6' const='yes' id='bb1d75c6'/>
    <pointer-type-def type-id='bb1d75c6' size-in-bits='64' id='7b60a284'/>
    <qualified-type-def type-id='ab21b583' const='yes' id='e3095493'/>
    <pointer-type-def type-id='e3095493' size-in-bits='64' id='20b05f3b'/>
    <qualified-type-def type-id='9219dae5' const='yes' id='a80a35f5'/>
    <pointer-type-def type-id='a80a35f5' size-in-bits='64' id='6712ce0d'/>
    <qualified-type-def type-id='bd595316' const='yes' id='a8f63de6'/>
    <pointer-type-def type-id='a8f63de6' size-in-bits='64' id='c7a34824'/>
    <qualified-type-def type-id='fc5421dc' const='yes' id='fdc4962c'/>
    <pointer-type-def type-id='fdc4962c' size-in-bits='64' id='82782b72'/>
    <qualified-type-def type-id='fe7c38db' const='yes' id='5c20cd2b'/>
    <pointer-type-def type-id='5c20cd2b' size-in-bits='64' id='08a2b893'/>
    <qualified-type-def type-id='af72d522' const='yes' id='a7cf74f2'/>
    <pointer-type-def type-id='a7cf74f2' size-in-bits='64' id='0394f008'/>
    <qualified-type-def type-id='fd87fc92' const='yes' id='c9189882'/>
    <pointer-type-def type-id='c9189882' size-in-bits='64' id='39b85078'/>
    <qualified-type-def type-id='4655a89c' const='yes' id='d182a60c'/>
    <pointer-type-def type-id='d182a60c' size-in-bits='64' id='f6ab8dd2'/>
    <qualified-type-def type-id='9886dccb' const='yes' id='ad41bc1b'/>
    <pointer-type-def type-id='ad41bc1b' size-in-bits='64' id='ef7b4123'/>
    <qualified-type-def type-id='93ff804c' const='yes' id='5805149c'/>
    <pointer-type-def type-id='5805149c' size-in-bits='64' id='45ff9a82'/>
    <qualified-type-def type-id='e43fdddc' const='yes' id='fce25f0c'/>
    <pointer-type-def type-id='fce25f0c' size-in-bits='64' id='3e5bc8d2'/>
    <qualified-type-def type-id='d442365c' const='yes' id='7e909fec'/>
    <pointer-type-def type-id='7e909fec' size-in-bits='64' id='03ab84b2'/>
    <qualified-type-def type-id='3bcdf62b' const='yes' id='2f2fd5bb'/>
    <pointer-type-def type-id='2f2fd5bb' size-in-bits='64' id='d94d3343'/>
    <qualified-type-def type-id='b28c778b' const='yes' id='95f1d3fb'/>
    <pointer-type-def type-id='95f1d3fb' size-in-bits='64' id='dcb07203'/>
    <qualified-type-def type-id='723326be' const='yes' id='ead5c58e'/>
    <pointer-type-def type-id='ead5c58e' size-in-bits='64' id='5286212c'/>
    <qualified-type-def type-id='6fc4ea04' const='yes' id='58b8ae14'/>
    <pointer-type-def type-id='58b8ae14' size-in-bits='64' id='e8ba4b9a'/>
    <qualified-type-def type-id='a022d8fe' const='yes' id='4320af4e'/>
    <pointer-type-def type-id='4320af4e' size-in-bits='64' id='10741a6c'/>
    <qualified-type-def type-id='18a871e4' const='yes' id='2105f914'/>
    <pointer-type-def type-id='2105f914' size-in-bits='64' id='3a675c9a'/>
    <qualified-type-def type-id='6390d8b4' const='yes' id='cfeaf5a4'/>
    <pointer-type-def type-id='cfeaf5a4' size-in-bits='64' id='dce08e8a'/>
    <qualified-type-def type-id='96eab1b9' const='yes' id='b9d6aec9'/>
    <pointer-type-def type-id='b9d6aec9' size-in-bits='64' id='6ff54f59'/>
    <qualified-type-def type-id='598718ec' const='yes' id='7201683c'/>
    <pointer-type-def type-id='7201683c' size-in-bits='64' id='8e36daa2'/>
    <qualified-type-def type-id='2748b47d' const='yes' id='afd181cd'/>
    <pointer-type-def type-id='afd181cd' size-in-bits='64' id='adcf7ea5'/>
    <qualified-type-def type-id='2ec4fde9' const='yes' id='fb1bf879'/>
    <pointer-type-def type-id='fb1bf879' size-in-bits='64' id='a007eaa9'/>
    <qualified-type-def type-id='c3a2b8d9' const='yes' id='6785bf89'/>
    <pointer-type-def type-id='6785bf89' size-in-bits='64' id='9a8cad99'/>
    <qualified-type-def type-id='2d20d6be' const='yes' id='573b08ee'/>
    <pointer-type-def type-id='573b08ee' size-in-bits='64' id='15eecc8c'/>
    <qualified-type-def type-id='6dd7d3c2' const='yes' id='cda7a412'/>
    <pointer-type-def type-id='cda7a412' size-in-bits='64' id='f6e78428'/>
    <qualified-type-def type-id='862eedad' const='yes' id='563827bd'/>
    <pointer-type-def type-id='563827bd' size-in-bits='64' id='516652b5'/>
    <qualified-type-def type-id='467dcdaa' const='yes' id='ae3dfefa'/>
    <pointer-type-def type-id='ae3dfefa' size-in-bits='64' id='1b982170'/>
    <qualified-type-def type-id='0991b20b' const='yes' id='0c63fc5b'/>
    <pointer-type-def type-id='0c63fc5b' size-in-bits='64' id='f26665e3'/>
    <qualified-type-def type-id='9316f86f' const='yes' id='8860503f'/>
    <pointer-type-def type-id='8860503f' size-in-bits='64' id='c49e110f'/>
    <qualified-type-def type-id='31285072' const='yes' id='6ff1bdc2'/>
    <pointer-type-def type-id='6ff1bdc2' size-in-bits='64' id='218df438'/>
    <qualified-type-def type-id='d39446fc' const='yes' id='9f347cac'/>
    <pointer-type-def type-id='9f347cac' size-in-bits='64' id='25a006f2'/>
    <qualified-type-def type-id='4182b057' const='yes' id='421398a7'/>
    <pointer-type-def type-id='421398a7' size-in-bits='64' id='91d925f7'/>
    <qualified-type-def type-id='27ffa81f' const='yes' id='40adc86f'/>
    <pointer-type-def type-id='40adc86f' size-in-bits='64' id='1692449f'/>
    <qualified-type-def type-id='b066c76d' const='yes' id='1a11c0bd'/>
    <pointer-type-def type-id='1a11c0bd' size-in-bits='64' id='a0f22db5'/>
    <qualified-type-def type-id='05de37db' const='yes' id='93e29d2b'/>
    <pointer-type-def type-id='93e29d2b' size-in-bits='64' id='cebd2893'/>
    <qualified-type-def type-id='9c95e3da' const='yes' id='49fb470a'/>
    <pointer-type-def type-id='49fb470a' size-in-bits='64' id='9690f760'/>
    <qualified-type-def type-id='c592aa8d' const='yes' id='d7833dbd'/>
    <pointer-type-def type-id='d7833dbd' size-in-bits='64' id='da99f4b5'/>
    <qualified-type-def type-id='2c507dd0' const='yes' id='ffe46c20'/>
    <pointer-type-def type-id='ffe46c20' size-in-bits='64' id='de9613be'/>
    <qualified-type-def type-id='a3f05466' const='yes' id='da210ed6'/>
    <pointer-type-def type-id='da210ed6' size-in-bits='64' id='5e0a96b4'/>
    <qualified-type-def type-id='f4b42f1f' const='yes' id='978eea4f'/>
    <pointer-type-def type-id='978eea4f' size-in-bits='64' id='fafafcff'/>
    <qualified-type-def type-id='b4dd574f' const='yes' id='71ecf23f'/>
    <pointer-type-def type-id='71ecf23f' size-in-bits='64' id='6d01170f'/>
    <qualified-type-def type-id='46d7e0b6' const='yes' id='39ce1006'/>
    <pointer-type-def type-id='39ce1006' size-in-bits='64' id='2b637544'/>
    <qualified-type-def type-id='17b18867' const='yes' id='b8d33d37'/>
    <pointer-type-def type-id='b8d33d37' size-in-bits='64' id='118934a7'/>
    <qualified-type-def type-id='a66aaf69' const='yes' id='ff272fb9'/>
    <pointer-type-def type-id='ff272fb9' size-in-bits='64' id='3dafe469'/>
    <pointer-type-def type-id='3dafe469' size-in-bits='64' id='5ee45579'/>
    <qualified-type-def type-id='0ae08518' const='yes' id='8cb5d3c8'/>
    <pointer-type-def type-id='8cb5d3c8' size-in-bits='64' id='643c8cc6'/>
    <qualified-type-def type-id='ac4b77a5' const='yes' id='2bedc655'/>
    <pointer-type-def type-id='2bedc655' size-in-bits='64' id='a64f79ed'/>
    <qualified-type-def type-id='cf83419f' const='yes' id='fa4b692f'/>
    <pointer-type-def type-id='fa4b692f' size-in-bits='64' id='09b652df'/>
    <qualified-type-def type-id='903841bc' const='yes' id='3aab124c'/>
    <pointer-type-def type-id='3aab124c' size-in-bits='64' id='c14df692'/>
    <qualified-type-def type-id='d1f62fee' const='yes' id='beab0c5e'/>
    <pointer-type-def type-id='beab0c5e' size-in-bits='64' id='9b449a9c'/>
    <qualified-type-def type-id='363a7404' const='yes' id='f23d0b94'/>
    <pointer-type-def type-id='f23d0b94' size-in-bits='64' id='14197c1a'/>
    <qualified-type-def type-id='c9c4504b' const='yes' id='914f9c7b'/>
    <pointer-type-def type-id='914f9c7b' size-in-bits='64' id='11531383'/>
    <qualified-type-def type-id='ff0417b3' const='yes' id='0f4bdec3'/>
    <pointer-type-def type-id='0f4bdec3' size-in-bits='64' id='fd6fe8cb'/>
    <qualified-type-def type-id='880fec2b' const='yes' id='3e4bc79b'/>
    <pointer-type-def type-id='3e4bc79b' size-in-bits='64' id='c24b5ba3'/>
    <qualified-type-def type-id='290655b5' const='yes' id='028c3265'/>
    <pointer-type-def type-id='028c3265' size-in-bits='64' id='51b3325d'/>
    <qualified-type-def type-id='ea178551' const='yes' id='c7dacba1'/>
    <pointer-type-def type-id='c7dacba1' size-in-bits='64' id='286e6bd1'/>
    <qualified-type-def type-id='14bfdebd' const='yes' id='8c84662d'/>
    <pointer-type-def type-id='8c84662d' size-in-bits='64' id='3b6c9d05'/>
    <qualified-type-def type-id='24bb4d81' const='yes' id='99cb0eb1'/>
    <pointer-type-def type-id='99cb0eb1' size-in-bits='64' id='b5a7fe01'/>
    <qualified-type-def type-id='61b1a4df' const='yes' id='a9532b8f'/>
    <pointer-type-def type-id='a9532b8f' size-in-bits='64' id='32edb4bf'/>
    <qualified-type-def type-id='382d720e' const='yes' id='7cd50c9e'/>
    <pointer-type-def type-id='7cd50c9e' size-in-bits='64' id='3762ff5c'/>
    <qualified-type-def type-id='8d15b2a9' const='yes' id='0990b239'/>
    <pointer-type-def type-id='0990b239' size-in-bits='64' id='21c853e9'/>
    <qualified-type-def type-id='5a0faf97' const='yes' id='a5026447'/>
    <pointer-type-def type-id='a5026447' size-in-bits='64' id='2fc41797'/>
    <qualified-type-def type-id='2fc41797' const='yes' id='413795c4'/>
    <pointer-type-def type-id='413795c4' size-in-bits='64' id='988105aa'/>
    <qualified-type-def type-id='2a41cd7b' const='yes' id='72cf0fab'/>
    <pointer-type-def type-id='72cf0fab' size-in-bits='64' id='3cf56813'/>
    <qualified-type-def type-id='48ec8417' const='yes' id='eee21b27'/>
    <pointer-type-def type-id='eee21b27' size-in-bits='64' id='1af09577'/>
    <qualified-type-def type-id='b75a9a2f' const='yes' id='788a817f'/>
    <pointer-type-def type-id='788a817f' size-in-bits='64' id='170998cf'/>
    <qualified-type-def type-id='f568bb87' const='yes' id='f45f31d7'/>
    <pointer-type-def type-id='f45f31d7' size-in-bits='64' id='aedbb147'/>
    <qualified-type-def type-id='f715f02e' const='yes' id='8554f47e'/>
    <pointer-type-def type-id='8554f47e' size-in-bits='64' id='38bca03c'/>
    <qualified-type-def type-id='fc9cc199' const='yes' id='d4ccf6a9'/>
    <pointer-type-def type-id='d4ccf6a9' size-in-bits='64' id='81a81039'/>
    <qualified-type-def type-id='6e67c433' const='yes' id='0f5a35e3'/>
    <pointer-type-def type-id='0f5a35e3' size-in-bits='64' id='f402ab6b'/>
    <qualified-type-def type-id='3963c47e' const='yes' id='89850a0e'/>
    <pointer-type-def type-id='89850a0e' size-in-bits='64' id='a06ef6ac'/>
    <qualified-type-def type-id='7d177cd5' const='yes' id='c325fc65'/>
    <pointer-type-def type-id='c325fc65' size-in-bits='64' id='83cc305d'/>
    <qualified-type-def type-id='65161d89' const='yes' id='60111fb9'/>
    <pointer-type-def type-id='60111fb9' size-in-bits='64' id='cdf4b469'/>
    <qualified-type-def type-id='72e0d9eb' const='yes' id='a4c5097b'/>
    <pointer-type-def type-id='a4c5097b' size-in-bits='64' id='b32daa83'/>
    <qualified-type-def type-id='9472841b' const='yes' id='df33ec0b'/>
    <pointer-type-def type-id='df33ec0b' size-in-bits='64' id='7fbcb7f3'/>
    <qualified-type-def type-id='3052735e' const='yes' id='6114e0ae'/>
    <pointer-type-def type-id='6114e0ae' size-in-bits='64' id='57dd6fcc'/>
    <qualified-type-def type-id='e0f7590e' const='yes' id='9eb8d9fe'/>
    <pointer-type-def type-id='9eb8d9fe' size-in-bits='64' id='b0fee8bc'/>
    <qualified-type-def type-id='17bf9d46' const='yes' id='ba513af6'/>
    <pointer-type-def type-id='ba513af6' size-in-bits='64' id='29dfa854'/>
    <qualified-type-def type-id='2eb8e20f' const='yes' id='9bb1331f'/>
    <pointer-type-def type-id='9bb1331f' size-in-bits='64' id='4cf39c6f'/>
    <qualified-type-def type-id='2fb8e3a2' const='yes' id='9cb134b2'/>
    <pointer-type-def type-id='9cb134b2' size-in-bits='64' id='42f5cb48'/>
    <qualified-type-def type-id='38830f23' const='yes' id='8a9b6173'/>
    <pointer-type-def type-id='8a9b6173' size-in-bits='64' id='8b9a3f1b'/>
    <qualified-type-def type-id='956b848c' const='yes' id='ba49f09c'/>
    <pointer-type-def type-id='ba49f09c' size-in-bits='64' id='f865ee82'/>
    <qualified-type-def type-id='b5700327' const='yes' id='301e2477'/>
    <pointer-type-def type-id='301e2477' size-in-bits='64' id='1c733e67'/>
    <qualified-type-def type-id='356336dd' const='yes' id='5961bbad'/>
    <pointer-type-def type-id='5961bbad' size-in-bits='64' id='3bda3585'/>
    <qualified-type-def type-id='ee07b4b0' const='yes' id='d0b019e0'/>
    <pointer-type-def type-id='d0b019e0' size-in-bits='64' id='4f3898fe'/>
    <qualified-type-def type-id='e9a863e2' const='yes' id='be6072d2'/>
    <pointer-type-def type-id='be6072d2' size-in-bits='64' id='a9d4fc68'/>
    <qualified-type-def type-id='e10f89bd' const='yes' id='9e5517ad'/>
    <pointer-type-def type-id='9e5517ad' size-in-bits='64' id='c6f40985'/>
    <qualified-type-def type-id='dcea1fd7' const='yes' id='9311e2c7'/>
    <pointer-type-def type-id='9311e2c7' size-in-bits='64' id='72283b17'/>
    <qualified-type-def type-id='5c7963af' const='yes' id='642f93ff'/>
    <pointer-type-def type-id='642f93ff' size-in-bits='64' id='8be5b84f'/>
    <qualified-type-def type-id='865469ae' const='yes' id='a9f9d6fe'/>
    <pointer-type-def type-id='a9f9d6fe' size-in-bits='64' id='684d2fbc'/>
    <qualified-type-def type-id='a01ee3cd' const='yes' id='8eb2febd'/>
    <pointer-type-def type-id='8eb2febd' size-in-bits='64' id='3ac6c7b5'/>
    <qualified-type-def type-id='9f3af5ed' const='yes' id='3589ee7d'/>
    <pointer-type-def type-id='3589ee7d' size-in-bits='64' id='9f2232f5'/>
    <qualified-type-def type-id='054634a9' const='yes' id='2bc39419'/>
    <pointer-type-def type-id='2bc39419' size-in-bits='64' id='17e24c49'/>
    <qualified-type-def type-id='6fbe8475' const='yes' id='17a326a5'/>
    <pointer-type-def type-id='17a326a5' size-in-bits='64' id='c4d5b31d'/>
    <qualified-type-def type-id='9714f348' const='yes' id='c9a468b8'/>
    <pointer-type-def type-id='c9a468b8' size-in-bits='64' id='ffd09dd6'/>
    <qualified-type-def type-id='095e1915' const='yes' id='1fbe75e5'/>
    <pointer-type-def type-id='1fbe75e5' size-in-bits='64' id='c7d374dd'/>
    <qualified-type-def type-id='ac89dfd5' const='yes' id='aa47d6c5'/>
    <pointer-type-def type-id='aa47d6c5' size-in-bits='64' id='fe175a3d'/>
    <qualified-type-def type-id='ec336694' const='yes' id='4c87eae4'/>
    <pointer-type-def type-id='4c87eae4' size-in-bits='64' id='47f6a24a'/>
    <qualified-type-def type-id='b5885a9f' const='yes' id='ad8d918f'/>
    <pointer-type-def type-id='ad8d918f' size-in-bits='64' id='dadc46bf'/>
    <qualified-type-def type-id='8561577e' const='yes' id='2b23022e'/>
    <pointer-type-def type-id='2b23022e' size-in-bits='64' id='ec1c2c4c'/>
    <qualified-type-def type-id='01af3d4c' const='yes' id='412e297c'/>
    <pointer-type-def type-id='412e297c' size-in-bits='64' id='f1ab1262'/>
    <qualified-type-def type-id='762b9b46' const='yes' id='e65250b6'/>
    <pointer-type-def type-id='e65250b6' size-in-bits='64' id='2f94e594'/>
    <qualified-type-def type-id='3ebabf09' const='yes' id='9c62edb9'/>
    <pointer-type-def type-id='9c62edb9' size-in-bits='64' id='c2bbfe69'/>
    <qualified-type-def type-id='2e70086e' const='yes' id='0fa7481e'/>
    <pointer-type-def type-id='0fa7481e' size-in-bits='64' id='d856a9dc'/>
    <qualified-type-def type-id='1bc8923b' const='yes' id='f0caa1cb'/>
    <pointer-type-def type-id='f0caa1cb' size-in-bits='64' id='effcd533'/>
    <qualified-type-def type-id='4f02b266' const='yes' id='37c482b6'/>
    <pointer-type-def type-id='37c482b6' size-in-bits='64' id='66599b94'/>
    <qualified-type-def type-id='70f44d1f' const='yes' id='f2a82fef'/>
    <pointer-type-def type-id='f2a82fef' size-in-bits='64' id='c3c3331f'/>
    <qualified-type-def type-id='ba2c45e4' const='yes' id='b87d6594'/>
    <pointer-type-def type-id='b87d6594' size-in-bits='64' id='2b672a1a'/>
    <qualified-type-def type-id='7fb33bf5' const='yes' id='263faec5'/>
    <pointer-type-def type-id='263faec5' size-in-bits='64' id='2540623d'/>
    <qualified-type-def type-id='0039e7b2' const='yes' id='ef0ef482'/>
    <pointer-type-def type-id='ef0ef482' size-in-bits='64' id='fc8b2478'/>
    <qualified-type-def type-id='4bb89110' const='yes' id='79f13f40'/>
    <pointer-type-def type-id='79f13f40' size-in-bits='64' id='60c6d3de'/>
    <qualified-type-def type-id='f8633aa5' const='yes' id='3498b755'/>
    <pointer-type-def type-id='3498b755' size-in-bits='64' id='4b68dced'/>
    <qualified-type-def type-id='3c31c4fb' const='yes' id='6dd566eb'/>
    <pointer-type-def type-id='6dd566eb' size-in-bits='64' id='a7f0c1d3'/>
    <qualified-type-def type-id='ecc9357c' const='yes' id='bdb4ce6c'/>
    <pointer-type-def type-id='bdb4ce6c' size-in-bits='64' id='e9a0b832'/>
    <qualified-type-def type-id='17965c5b' const='yes' id='7139ef2b'/>
    <pointer-type-def type-id='7139ef2b' size-in-bits='64' id='3f333e93'/>
    <qualified-type-def type-id='2a726b92' const='yes' id='1cae56e2'/>
    <pointer-type-def type-id='1cae56e2' size-in-bits='64' id='ee729cd8'/>
    <qualified-type-def type-id='c701f9cb' const='yes' id='2c6bc6db'/>
    <pointer-type-def type-id='2c6bc6db' size-in-bits='64' id='deaa2d63'/>
    <qualified-type-def type-id='ccc21274' const='yes' id='8a96e404'/>
    <pointer-type-def type-id='8a96e404' size-in-bits='64' id='5989346a'/>
    <qualified-type-def type-id='f4843b8e' const='yes' id='7b5acade'/>
    <pointer-type-def type-id='7b5acade' size-in-bits='64' id='23ed7e1c'/>
    <qualified-type-def type-id='5e4e53bc' const='yes' id='baa6f08c'/>
    <pointer-type-def type-id='baa6f08c' size-in-bits='64' id='7accd552'/>
    <qualified-type-def type-id='b22ca5a8' const='yes' id='1dbb7678'/>
    <pointer-type-def type-id='1dbb7678' size-in-bits='64' id='201b4316'/>
    <qualified-type-def type-id='9926b964' const='yes' id='72cdd3b4'/>
    <pointer-type-def type-id='72cdd3b4' size-in-bits='64' id='580421ba'/>
    <qualified-type-def type-id='789cfa16' const='yes' id='90b4e1c6'/>
    <pointer-type-def type-id='90b4e1c6' size-in-bits='64' id='b8bfa684'/>
    <qualified-type-def type-id='de5b5439' const='yes' id='5b7f9b89'/>
    <pointer-type-def type-id='5b7f9b89' size-in-bits='64' id='ace20199'/>
    <qualified-type-def type-id='5e405532' const='yes' id='a7b17482'/>
    <pointer-type-def type-id='a7b17482' size-in-bits='64' id='a45aa478'/>
    <qualified-type-def type-id='b858525d' const='yes' id='7ded266d'/>
    <pointer-type-def type-id='7ded266d' size-in-bits='64' id='835341c5'/>
    <qualified-type-def type-id='b2932069' const='yes' id='ee5821f9'/>
    <pointer-type-def type-id='ee5821f9' size-in-bits='64' id='07bd3f29'/>
    <qualified-type-def type-id='fc574b32' const='yes' id='379a60a2'/>
    <pointer-type-def type-id='379a60a2' size-in-bits='64' id='1005f618'/>
    <qualified-type-def type-id='c838b394' const='yes' id='617488a4'/>
    <pointer-type-def type-id='617488a4' size-in-bits='64' id='f872f78a'/>
    <qualified-type-def type-id='c481a5cf' const='yes' id='77f5939f'/>
    <pointer-type-def type-id='77f5939f' size-in-bits='64' id='8c9785ef'/>
    <qualified-type-def type-id='83603820' const='yes' id='84921170'/>
    <pointer-type-def type-id='84921170' size-in-bits='64' id='0bf150ae'/>
    <pointer-type-def type-id='980a934b' size-in-bits='64' id='4ee80647'/>
    <pointer-type-def type-id='e5e5dc16' size-in-bits='64' id='c6972358'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='d38bacd3' size-in-bits='64' id='2d2d104e'/>
    <pointer-type-def type-id='2d2d104e' size-in-bits='64' id='81f0cd6c'/>
    <pointer-type-def type-id='9b43bafc' size-in-bits='64' id='49ee8d61'/>
    <pointer-type-def type-id='2974f665' size-in-bits='64' id='36548aca'/>
    <qualified-type-def type-id='36548aca' const='yes' id='7368bd95'/>
    <pointer-type-def type-id='7368bd95' size-in-bits='64' id='6ce2b3ad'/>
    <pointer-type-def type-id='36548aca' size-in-bits='64' id='67169ea0'/>
    <pointer-type-def type-id='74dae792' size-in-bits='64' id='9e706b0d'/>
    <pointer-type-def type-id='9e706b0d' size-in-bits='64' id='91f8ae65'/>
    <pointer-type-def type-id='7a631858' size-in-bits='64' id='d33b7941'/>
    <pointer-type-def type-id='d33b7941' size-in-bits='64' id='f1a02371'/>
    <pointer-type-def type-id='bd595316' size-in-bits='64' id='d7eb8c09'/>
    <pointer-type-def type-id='fd87fc92' size-in-bits='64' id='8a1b49d1'/>
    <pointer-type-def type-id='9f023ffa' size-in-bits='64' id='8a22354c'/>
    <pointer-type-def type-id='28adaed6' size-in-bits='64' id='943ea435'/>
    <pointer-type-def type-id='467dcdaa' size-in-bits='64' id='1a5059b9'/>
    <pointer-type-def type-id='31285072' size-in-bits='64' id='0855cc7d'/>
    <pointer-type-def type-id='0855cc7d' size-in-bits='64' id='7610acf5'/>
    <pointer-type-def type-id='4182b057' size-in-bits='64' id='c668901e'/>
    <pointer-type-def type-id='c668901e' size-in-bits='64' id='8a9b01dc'/>
    <pointer-type-def type-id='a3f05466' size-in-bits='64' id='60887c17'/>
    <pointer-type-def type-id='60887c17' size-in-bits='64' id='33db9407'/>
    <pointer-type-def type-id='a66aaf69' size-in-bits='64' id='9c331782'/>
    <pointer-type-def type-id='0ae08518' size-in-bits='64' id='848a1581'/>
    <pointer-type-def type-id='848a1581' size-in-bits='64' id='50601c31'/>
    <pointer-type-def type-id='cf83419f' size-in-bits='64' id='34c4d6fa'/>
    <pointer-type-def type-id='ea178551' size-in-bits='64' id='a4ae2206'/>
    <pointer-type-def type-id='a4ae2206' size-in-bits='64' id='6a1fcb44'/>
    <pointer-type-def type-id='48ec8417' size-in-bits='64' id='c0d727a6'/>
    <pointer-type-def type-id='c0d727a6' size-in-bits='64' id='1eb34164'/>
    <pointer-type-def type-id='b75a9a2f' size-in-bits='64' id='ec609b36'/>
    <pointer-type-def type-id='ec609b36' size-in-bits='64' id='38142d14'/>
    <pointer-type-def type-id='e0f7590e' size-in-bits='64' id='30506ff3'/>
    <qualified-type-def type-id='30506ff3' const='yes' id='99983908'/>
    <pointer-type-def type-id='99983908' size-in-bits='64' id='eca1f086'/>
    <pointer-type-def type-id='2eb8e20f' size-in-bits='64' id='33b8a922'/>
    <pointer-type-def type-id='33b8a922' size-in-bits='64' id='73b21798'/>
    <pointer-type-def type-id='2fb8e3a2' size-in-bits='64' id='b5c0318d'/>
    <pointer-type-def type-id='b5c0318d' size-in-bits='64' id='c48e29e5'/>
    <pointer-type-def type-id='5c7963af' size-in-bits='64' id='57e31f2a'/>
    <pointer-type-def type-id='57e31f2a' size-in-bits='64' id='5a89cd00'/>
    <pointer-type-def type-id='b5885a9f' size-in-bits='64' id='a6cf5d2a'/>
    <pointer-type-def type-id='a6cf5d2a' size-in-bits='64' id='986f6700'/>
    <pointer-type-def type-id='4f02b266' size-in-bits='64' id='873502b7'/>
    <pointer-type-def type-id='873502b7' size-in-bits='64' id='75731d27'/>
    <pointer-type-def type-id='e1752165' size-in-bits='64' id='5cd4c096'/>
    <pointer-type-def type-id='5cd4c096' size-in-bits='64' id='deeb67f4'/>
    <pointer-type-def type-id='63cb5da8' size-in-bits='64' id='ba4ee917'/>
    <pointer-type-def type-id='ba4ee917' size-in-bits='64' id='87392b07'/>
    <pointer-type-def type-id='575ed32f' size-in-bits='64' id='18d585ca'/>
    <pointer-type-def type-id='17965c5b' size-in-bits='64' id='3a6712ac'/>
    <pointer-type-def type-id='3a6712ac' size-in-bits='64' id='764228f2'/>
    <pointer-type-def type-id='c701f9cb' size-in-bits='64' id='90577888'/>
    <pointer-type-def type-id='2122906f' size-in-bits='64' id='90c81bb3'/>
    <pointer-type-def type-id='a9b54453' size-in-bits='64' id='713659af'/>
    <pointer-type-def type-id='7593d3bd' size-in-bits='64' id='b37e3438'/>
    <pointer-type-def type-id='b37e3438' size-in-bits='64' id='a1abf856'/>
    <pointer-type-def type-id='b2932069' size-in-bits='64' id='193079a6'/>
    <pointer-type-def type-id='193079a6' size-in-bits='64' id='334f5764'/>
    <pointer-type-def type-id='fc574b32' size-in-bits='64' id='f261e24b'/>
    <pointer-type-def type-id='f261e24b' size-in-bits='64' id='f1175eb3'/>
    <pointer-type-def type-id='aeab40bb' size-in-bits='64' id='c6eb2e5f'/>
    <pointer-type-def type-id='500d8bf7' size-in-bits='64' id='6c405d3b'/>
    <pointer-type-def type-id='57ee5540' size-in-bits='64' id='3a04b5c2'/>
    <pointer-type-def type-id='73e3c19f' size-in-bits='64' id='17c5f1bb'/>
    <pointer-type-def type-id='48e58179' size-in-bits='64' id='d748a84d'/>
    <pointer-type-def type-id='194ef5ed' size-in-bits='64' id='4b17a0d9'/>
    <pointer-type-def type-id='a8fd7541' size-in-bits='64' id='9729d5dd'/>
    <pointer-type-def type-id='b3738d83' size-in-bits='64' id='f30b7aa7'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='7deeca6c' size-in-bits='64' id='c9bbbd5e'/>
    <pointer-type-def type-id='db54b134' size-in-bits='64' id='c3d6bc56'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='_IO_FILE' is-struct='yes' visibility='default' is-declaration-only='yes' id='ec1ed955'/>
    <class-decl name='tpk_callback' is-struct='yes' visibility='default' is-declaration-only='yes' id='bc54499c'/>
    <class-decl name='tpk_csv' is-struct='yes' visibility='default' is-declaration-only='yes' id='8470c2cd'/>
    <class-decl name='tpk_csv_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='1ab1c039'/>
    <class-decl name='tpk_custom_call' is-struct='yes' visibility='default' is-declaration-only='yes' id='f42ad121'/>
    <class-decl name='tpk_dataset' is-struct='yes' visibility='default' is-declaration-only='yes' id='70357619'/>
    <class-decl name='tpk_graph' is-struct='yes' visibility='default' is-declaration-only='yes' id='03684ed1'/>
    <class-decl name='tpk_history' is-struct='yes' visibility='default' is-declaration-only='yes' id='d7a9147d'/>
    <class-decl name='tpk_image' is-struct='yes' visibility='default' is-declaration-only='yes' id='2ce5e038'/>
    <class-decl name='tpk_imdb' is-struct='yes' visibility='default' is-declaration-only='yes' id='6dea5c2f'/>
    <class-decl name='tpk_item' is-struct='yes' visibility='default' is-declaration-only='yes' id='797e6764'/>
    <class-decl name='tpk_iterator' is-struct='yes' visibility='default' is-declaration-only='yes' id='4086f239'/>
    <class-decl name='tpk_layer' is-struct='yes' visibility='default' is-declaration-only='yes' id='00ccd7cc'/>
    <class-decl name='tpk_logs' is-struct='yes' visibility='default' is-declaration-only='yes' id='496d4ff0'/>
    <class-decl name='tpk_mnist' is-struct='yes' visibility='default' is-declaration-only='yes' id='bf2e5bf0'/>
    <class-decl name='tpk_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='b7077ae0'/>
    <class-decl name='tpk_mpi_comm' is-struct='yes' visibility='default' is-declaration-only='yes' id='dac5a2d6'/>
    <class-decl name='tpk_node' is-struct='yes' visibility='default' is-declaration-only='yes' id='1c46dad3'/>
    <class-decl name='tpk_npy' is-struct='yes' visibility='default' is-declaration-only='yes' id='056fbd14'/>
    <class-decl name='tpk_npz' is-struct='yes' visibility='default' is-declaration-only='yes' id='086fc1cd'/>
    <class-decl name='tpk_profile' is-struct='yes' visibility='default' is-declaration-only='yes' id='0fcd800c'/>
    <class-decl name='tpk_safetensors' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a18b0bc'/>
    <class-decl name='tpk_servable' is-struct='yes' visibility='default' is-declaration-only='yes' id='2e27a5ff'/>
    <class-decl name='tpk_server' is-struct='yes' visibility='default' is-declaration-only='yes' id='2810f660'/>
    <class-decl name='tpk_serving_workspace' is-struct='yes' visibility='default' is-declaration-only='yes' id='0812288f'/>
    <class-decl name='tpk_strategy' is-struct='yes' visibility='default' is-declaration-only='yes' id='e9cfb0c6'/>
    <class-decl name='tpk_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='b36b90fa'/>
    <class-decl name='tpk_tfrecord_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='2f2266ea'/>
    <class-decl name='tpk_vectorizer' is-struct='yes' visibility='default' is-declaration-only='yes' id='ab315840'/>
    <class-decl name='tpk_vocabulary' is-struct='yes' visibility='default' is-declaration-only='yes' id='8e15ec9b'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='tpk_version' mangled-name='tpk_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_array_free' mangled-name='tpk_array_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_array_free'>
      <parameter type-id='2d2d104e' name='array'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_dtype_name' mangled-name='tpk_dtype_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dtype_name'>
      <parameter type-id='096b79f2' name='dtype'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_last_error' mangled-name='tpk_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_last_error'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_set_warning_sink' mangled-name='tpk_set_warning_sink' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_set_warning_sink'>
      <parameter type-id='60ced03c' name='sink'/>
      <parameter type-id='eaa32e2f' name='user_data'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_graph_new' mangled-name='tpk_graph_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_graph_new'>
      <parameter type-id='f26665e3' name='options'/>
      <return type-id='1a5059b9'/>
    </function-decl>
    <function-decl name='tpk_graph_free' mangled-name='tpk_graph_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_graph_free'>
      <parameter type-id='1a5059b9' name='graph'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_graph_status' mangled-name='tpk_graph_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_graph_status'>
      <parameter type-id='1b982170' name='graph'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_call' mangled-name='tpk_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_call'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='34c4d6fa' name='layer'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='129a30ef' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_node_output' mangled-name='tpk_node_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_node_output'>
      <parameter type-id='b0fee8bc' name='node'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_node_layer' mangled-name='tpk_node_layer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_node_layer'>
      <parameter type-id='b0fee8bc' name='node'/>
      <return type-id='34c4d6fa'/>
    </function-decl>
    <function-decl name='tpk_node_shape' mangled-name='tpk_node_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_node_shape'>
      <parameter type-id='b0fee8bc' name='node'/>
      <return type-id='575ed32f'/>
    </function-decl>
    <function-decl name='tpk_layer_name' mangled-name='tpk_layer_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_name'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_activation' mangled-name='tpk_activation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_activation'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='e5b2478b' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_relu' mangled-name='tpk_relu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_relu'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='17e24c49' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_leaky_relu' mangled-name='tpk_leaky_relu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_leaky_relu'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='9b449a9c' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_prelu' mangled-name='tpk_prelu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_prelu'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='c6f40985' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_elu' mangled-name='tpk_elu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_elu'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='dcb07203' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_softmax' mangled-name='tpk_softmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_softmax'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='4b68dced' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_set_allocator' mangled-name='tpk_set_allocator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_set_allocator'>
      <parameter type-id='b4d8be08' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_attention' mangled-name='tpk_attention' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_attention'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='80c13fa5' name='options'/>
      <parameter type-id='129a30ef' name='call'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_additive_attention' mangled-name='tpk_additive_attention' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_additive_attention'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='90b8b5a0' name='options'/>
      <parameter type-id='129a30ef' name='call'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_multi_head_attention' mangled-name='tpk_multi_head_attention' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_multi_head_attention'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='57dd6fcc' name='options'/>
      <parameter type-id='129a30ef' name='call'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_logs_count' mangled-name='tpk_logs_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_logs_count'>
      <parameter type-id='286e6bd1' name='logs'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_logs_name' mangled-name='tpk_logs_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_logs_name'>
      <parameter type-id='286e6bd1' name='logs'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_logs_get' mangled-name='tpk_logs_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_logs_get'>
      <parameter type-id='286e6bd1' name='logs'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='tpk_logs_set' mangled-name='tpk_logs_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_logs_set'>
      <parameter type-id='a4ae2206' name='logs'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_logs_free' mangled-name='tpk_logs_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_logs_free'>
      <parameter type-id='a4ae2206' name='logs'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_history_epoch_count' mangled-name='tpk_history_epoch_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_history_epoch_count'>
      <parameter type-id='218df438' name='history'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_history_logs' mangled-name='tpk_history_logs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_history_logs'>
      <parameter type-id='218df438' name='history'/>
      <parameter type-id='9da381c4' name='epoch'/>
      <return type-id='286e6bd1'/>
    </function-decl>
    <function-decl name='tpk_history_free' mangled-name='tpk_history_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_history_free'>
      <parameter type-id='0855cc7d' name='history'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_tensor_shape' mangled-name='tpk_tensor_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_shape'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='575ed32f'/>
    </function-decl>
    <function-decl name='tpk_tensor_fail' mangled-name='tpk_tensor_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_fail'>
      <parameter type-id='deaa2d63' name='any'/>
      <parameter type-id='80f4b756' name='message'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_scalar' mangled-name='tpk_tensor_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_scalar'>
      <parameter type-id='deaa2d63' name='any'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_constant' mangled-name='tpk_tensor_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_constant'>
      <parameter type-id='deaa2d63' name='any'/>
      <parameter type-id='d282434b' name='values'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_arange' mangled-name='tpk_tensor_arange' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_arange'>
      <parameter type-id='deaa2d63' name='any'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_add' mangled-name='tpk_tensor_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_add'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_subtract' mangled-name='tpk_tensor_subtract' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_subtract'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_multiply' mangled-name='tpk_tensor_multiply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_multiply'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_divide' mangled-name='tpk_tensor_divide' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_divide'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_maximum' mangled-name='tpk_tensor_maximum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_maximum'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_minimum' mangled-name='tpk_tensor_minimum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_minimum'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_equal' mangled-name='tpk_tensor_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_equal'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_not_equal' mangled-name='tpk_tensor_not_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_not_equal'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_greater' mangled-name='tpk_tensor_greater' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_greater'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_greater_equal' mangled-name='tpk_tensor_greater_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_greater_equal'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_less' mangled-name='tpk_tensor_less' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_less'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_less_equal' mangled-name='tpk_tensor_less_equal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_less_equal'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_where' mangled-name='tpk_tensor_where' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_where'>
      <parameter type-id='deaa2d63' name='condition'/>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_scale' mangled-name='tpk_tensor_scale' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_scale'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='a0eb0f08' name='factor'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_shift' mangled-name='tpk_tensor_shift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_shift'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='a0eb0f08' name='offset'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_clip' mangled-name='tpk_tensor_clip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_clip'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='a0eb0f08' name='low'/>
      <parameter type-id='a0eb0f08' name='high'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_power' mangled-name='tpk_tensor_power' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_power'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='a0eb0f08' name='exponent'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_negative' mangled-name='tpk_tensor_negative' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_negative'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_abs' mangled-name='tpk_tensor_abs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_abs'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_square' mangled-name='tpk_tensor_square' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_square'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_sqrt' mangled-name='tpk_tensor_sqrt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_sqrt'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_exp' mangled-name='tpk_tensor_exp' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_exp'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_log' mangled-name='tpk_tensor_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_log'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_log1p' mangled-name='tpk_tensor_log1p' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_log1p'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_activation' mangled-name='tpk_tensor_activation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_activation'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_softmax' mangled-name='tpk_tensor_softmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_softmax'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_log_softmax' mangled-name='tpk_tensor_log_softmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_log_softmax'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_stop_gradient' mangled-name='tpk_tensor_stop_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_stop_gradient'>
      <parameter type-id='deaa2d63' name='x'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_sum' mangled-name='tpk_tensor_sum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_sum'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='c894953d' name='keepdims'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_mean' mangled-name='tpk_tensor_mean' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_mean'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='c894953d' name='keepdims'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_max' mangled-name='tpk_tensor_max' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_max'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='c894953d' name='keepdims'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_min' mangled-name='tpk_tensor_min' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_min'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='c894953d' name='keepdims'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_matmul' mangled-name='tpk_tensor_matmul' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_matmul'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_reshape' mangled-name='tpk_tensor_reshape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_reshape'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='575ed32f' name='shape'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_expand_dims' mangled-name='tpk_tensor_expand_dims' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_expand_dims'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_transpose' mangled-name='tpk_tensor_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_transpose'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='575ed32f' name='order'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_slice' mangled-name='tpk_tensor_slice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_slice'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <parameter type-id='9da381c4' name='start'/>
      <parameter type-id='9da381c4' name='size'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_concatenate' mangled-name='tpk_tensor_concatenate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_concatenate'>
      <parameter type-id='deaa2d63' name='a'/>
      <parameter type-id='deaa2d63' name='b'/>
      <parameter type-id='95e97e5e' name='axis'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_tensor_one_hot' mangled-name='tpk_tensor_one_hot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensor_one_hot'>
      <parameter type-id='deaa2d63' name='x'/>
      <parameter type-id='9da381c4' name='depth'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_custom' mangled-name='tpk_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='82782b72' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_custom_input_count' mangled-name='tpk_custom_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_input_count'>
      <parameter type-id='c7a34824' name='call'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_custom_input' mangled-name='tpk_custom_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_input'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_custom_mask' mangled-name='tpk_custom_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_mask'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_custom_training' mangled-name='tpk_custom_training' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_training'>
      <parameter type-id='c7a34824' name='call'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tpk_custom_weight' mangled-name='tpk_custom_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_weight'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='08a2b893' name='options'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_custom_uniform' mangled-name='tpk_custom_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_uniform'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='deaa2d63' name='like'/>
      <return type-id='90577888'/>
    </function-decl>
    <function-decl name='tpk_custom_set_output' mangled-name='tpk_custom_set_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_set_output'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='deaa2d63' name='output'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_custom_set_mask' mangled-name='tpk_custom_set_mask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_custom_set_mask'>
      <parameter type-id='d7eb8c09' name='call'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='deaa2d63' name='mask'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_strategy_new' mangled-name='tpk_strategy_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_strategy_new'>
      <parameter type-id='ee729cd8' name='options'/>
      <parameter type-id='764228f2' name='strategy'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_strategy_free' mangled-name='tpk_strategy_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_strategy_free'>
      <parameter type-id='3a6712ac' name='strategy'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_strategy_replica_count' mangled-name='tpk_strategy_replica_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_strategy_replica_count'>
      <parameter type-id='3f333e93' name='strategy'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_strategy_ranks' mangled-name='tpk_strategy_ranks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_strategy_ranks'>
      <parameter type-id='3f333e93' name='strategy'/>
      <return type-id='beb09135'/>
    </function-decl>
    <function-decl name='tpk_launched_ranks' mangled-name='tpk_launched_ranks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_launched_ranks'>
      <return type-id='beb09135'/>
    </function-decl>
    <function-decl name='tpk_strategy_device_name' mangled-name='tpk_strategy_device_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_strategy_device_name'>
      <parameter type-id='3f333e93' name='strategy'/>
      <parameter type-id='9da381c4' name='replica'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_model_new' mangled-name='tpk_model_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_new'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='38bca03c' name='options'/>
      <parameter type-id='38142d14' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_free' mangled-name='tpk_model_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_free'>
      <parameter type-id='ec609b36' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_model_compile' mangled-name='tpk_model_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_compile'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0e0887d8' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_set_learning_rate' mangled-name='tpk_model_set_learning_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_set_learning_rate'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='a0eb0f08' name='learning_rate'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_learning_rate' mangled-name='tpk_model_learning_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_learning_rate'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='tpk_model_iterations' mangled-name='tpk_model_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_iterations'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_model_summary' mangled-name='tpk_model_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_summary'>
      <parameter type-id='170998cf' name='model'/>
      <parameter type-id='822cd80b' name='stream'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_count_params' mangled-name='tpk_model_count_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_count_params'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_model_print_program' mangled-name='tpk_model_print_program' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_print_program'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='72283b17' name='options'/>
      <parameter type-id='822cd80b' name='stream'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_program_count' mangled-name='tpk_model_program_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_program_count'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_kernels_name' mangled-name='tpk_kernels_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_kernels_name'>
      <parameter type-id='7d3cd834' name='name'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_callback_free' mangled-name='tpk_callback_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_callback_free'>
      <parameter type-id='36548aca' name='callback'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_model_checkpoint_new' mangled-name='tpk_model_checkpoint_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_checkpoint_new'>
      <parameter type-id='aedbb147' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_early_stopping_new' mangled-name='tpk_early_stopping_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_early_stopping_new'>
      <parameter type-id='d94d3343' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_reduce_lr_on_plateau_new' mangled-name='tpk_reduce_lr_on_plateau_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_reduce_lr_on_plateau_new'>
      <parameter type-id='9f2232f5' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_callback_best' mangled-name='tpk_callback_best' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_callback_best'>
      <parameter type-id='77765e2d' name='callback'/>
      <parameter type-id='cb785ebf' name='epoch'/>
      <return type-id='a0eb0f08'/>
    </function-decl>
    <function-decl name='tpk_learning_rate_scheduler_new' mangled-name='tpk_learning_rate_scheduler_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_learning_rate_scheduler_new'>
      <parameter type-id='14197c1a' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_logger_new' mangled-name='tpk_csv_logger_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_logger_new'>
      <parameter type-id='7b60a284' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_callback_new' mangled-name='tpk_callback_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_callback_new'>
      <parameter type-id='8c9f526e' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_backup_and_restore_new' mangled-name='tpk_backup_and_restore_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_backup_and_restore_new'>
      <parameter type-id='5f257e04' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_request_stop' mangled-name='tpk_model_request_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_request_stop'>
      <parameter type-id='ec609b36' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_conv_1d' mangled-name='tpk_conv_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_conv_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='f8b936bd' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_conv_2d' mangled-name='tpk_conv_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_conv_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='7fe20530' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_depthwise_conv_1d' mangled-name='tpk_depthwise_conv_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_depthwise_conv_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='ef7b4123' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_depthwise_conv_2d' mangled-name='tpk_depthwise_conv_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_depthwise_conv_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='45ff9a82' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_separable_conv_1d' mangled-name='tpk_separable_conv_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_separable_conv_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='c2bbfe69' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_separable_conv_2d' mangled-name='tpk_separable_conv_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_separable_conv_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='d856a9dc' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_conv_1d_transpose' mangled-name='tpk_conv_1d_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_conv_1d_transpose'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='d62b62b5' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_conv_2d_transpose' mangled-name='tpk_conv_2d_transpose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_conv_2d_transpose'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='e8e8ac58' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_item_count' mangled-name='tpk_item_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_count'>
      <parameter type-id='3dafe469' name='item'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_item_arrays' mangled-name='tpk_item_arrays' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_arrays'>
      <parameter type-id='3dafe469' name='item'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_item_seed' mangled-name='tpk_item_seed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_seed'>
      <parameter type-id='3dafe469' name='item'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='tpk_item_add' mangled-name='tpk_item_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_add'>
      <parameter type-id='9c331782' name='item'/>
      <parameter type-id='d282434b' name='array'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_item_allocate' mangled-name='tpk_item_allocate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_allocate'>
      <parameter type-id='9c331782' name='item'/>
      <parameter type-id='096b79f2' name='dtype'/>
      <parameter type-id='575ed32f' name='shape'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='tpk_item_add_file' mangled-name='tpk_item_add_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_add_file'>
      <parameter type-id='9c331782' name='item'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_item_fail' mangled-name='tpk_item_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_item_fail'>
      <parameter type-id='9c331782' name='item'/>
      <parameter type-id='b73fcebc' name='status'/>
      <parameter type-id='80f4b756' name='message'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_dataset_free' mangled-name='tpk_dataset_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_free'>
      <parameter type-id='8a1b49d1' name='dataset'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_dataset_share' mangled-name='tpk_dataset_share' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_share'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_status' mangled-name='tpk_dataset_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_status'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_dataset_length' mangled-name='tpk_dataset_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_length'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_dataset_from_arrays' mangled-name='tpk_dataset_from_arrays' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_from_arrays'>
      <parameter type-id='d282434b' name='arrays'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='8e36daa2' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_from_strings' mangled-name='tpk_dataset_from_strings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_from_strings'>
      <parameter type-id='002f0f7e' name='strings'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_range' mangled-name='tpk_dataset_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_range'>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_list_files' mangled-name='tpk_dataset_list_files' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_list_files'>
      <parameter type-id='80f4b756' name='pattern'/>
      <parameter type-id='11531383' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_from_generator' mangled-name='tpk_dataset_from_generator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_from_generator'>
      <parameter type-id='07d8e24f' name='generate'/>
      <parameter type-id='adcf7ea5' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_map' mangled-name='tpk_dataset_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_map'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='cb1dd17d' name='map'/>
      <parameter type-id='b5a7fe01' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_filter' mangled-name='tpk_dataset_filter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_filter'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='993a00ad' name='filter'/>
      <parameter type-id='b5a7fe01' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_ignore_errors' mangled-name='tpk_dataset_ignore_errors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_ignore_errors'>
      <parameter type-id='8a1b49d1' name='input'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_ignored_count' mangled-name='tpk_dataset_ignored_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_ignored_count'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_dataset_shuffle' mangled-name='tpk_dataset_shuffle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_shuffle'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='buffer_size'/>
      <parameter type-id='fc8b2478' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_batch' mangled-name='tpk_dataset_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_batch'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='batch_size'/>
      <parameter type-id='e5d10e47' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_repeat' mangled-name='tpk_dataset_repeat' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_repeat'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_take' mangled-name='tpk_dataset_take' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_take'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_skip' mangled-name='tpk_dataset_skip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_skip'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_shard' mangled-name='tpk_dataset_shard' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_shard'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='count'/>
      <parameter type-id='9da381c4' name='index'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_cache' mangled-name='tpk_dataset_cache' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_cache'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='50e94215' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_interleave' mangled-name='tpk_dataset_interleave' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_interleave'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='773c8550' name='open'/>
      <parameter type-id='2b637544' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_prefetch' mangled-name='tpk_dataset_prefetch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_prefetch'>
      <parameter type-id='8a1b49d1' name='input'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_iterator_new' mangled-name='tpk_iterator_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_new'>
      <parameter type-id='39b85078' name='dataset'/>
      <parameter type-id='a64f79ed' name='options'/>
      <parameter type-id='50601c31' name='iterator'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_iterator_free' mangled-name='tpk_iterator_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_free'>
      <parameter type-id='848a1581' name='iterator'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_iterator_next' mangled-name='tpk_iterator_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_next'>
      <parameter type-id='848a1581' name='iterator'/>
      <parameter type-id='5ee45579' name='item'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_iterator_global_rows' mangled-name='tpk_iterator_global_rows' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_global_rows'>
      <parameter type-id='643c8cc6' name='iterator'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_iterator_skip' mangled-name='tpk_iterator_skip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_skip'>
      <parameter type-id='848a1581' name='iterator'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_iterator_position' mangled-name='tpk_iterator_position' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_iterator_position'>
      <parameter type-id='848a1581' name='iterator'/>
      <parameter type-id='63e171df' name='position'/>
      <parameter type-id='78c01427' name='size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_open' mangled-name='tpk_csv_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_open'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='20b05f3b' name='options'/>
      <parameter type-id='91f8ae65' name='csv'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_free' mangled-name='tpk_csv_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_free'>
      <parameter type-id='9e706b0d' name='csv'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_csv_column_count' mangled-name='tpk_csv_column_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_column_count'>
      <parameter type-id='05079518' name='csv'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_csv_column_name' mangled-name='tpk_csv_column_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_column_name'>
      <parameter type-id='05079518' name='csv'/>
      <parameter type-id='b59d7dce' name='column'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_csv_find_column' mangled-name='tpk_csv_find_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_find_column'>
      <parameter type-id='05079518' name='csv'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='78c01427' name='column'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_next' mangled-name='tpk_csv_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_next'>
      <parameter type-id='9e706b0d' name='csv'/>
      <parameter type-id='d8e6b335' name='has_row'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_line' mangled-name='tpk_csv_line' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_line'>
      <parameter type-id='05079518' name='csv'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_csv_text' mangled-name='tpk_csv_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_text'>
      <parameter type-id='05079518' name='csv'/>
      <parameter type-id='b59d7dce' name='column'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_csv_number' mangled-name='tpk_csv_number' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_number'>
      <parameter type-id='9e706b0d' name='csv'/>
      <parameter type-id='b59d7dce' name='column'/>
      <parameter type-id='7408d286' name='value'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_dataset_read_csv' mangled-name='tpk_dataset_read_csv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_read_csv'>
      <parameter type-id='8a1b49d1' name='files'/>
      <parameter type-id='25513f6e' name='fields'/>
      <parameter type-id='20b05f3b' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_csv_writer_new' mangled-name='tpk_csv_writer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_writer_new'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='6712ce0d' name='options'/>
      <parameter type-id='f1a02371' name='writer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_writer_free' mangled-name='tpk_csv_writer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_writer_free'>
      <parameter type-id='d33b7941' name='writer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_csv_write_text' mangled-name='tpk_csv_write_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_write_text'>
      <parameter type-id='d33b7941' name='writer'/>
      <parameter type-id='80f4b756' name='text'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_write_number' mangled-name='tpk_csv_write_number' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_write_number'>
      <parameter type-id='d33b7941' name='writer'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_end_row' mangled-name='tpk_csv_end_row' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_end_row'>
      <parameter type-id='d33b7941' name='writer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_csv_writer_finish' mangled-name='tpk_csv_writer_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_csv_writer_finish'>
      <parameter type-id='d33b7941' name='writer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tensorboard_new' mangled-name='tpk_tensorboard_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tensorboard_new'>
      <parameter type-id='5989346a' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_history_plot' mangled-name='tpk_history_plot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_history_plot'>
      <parameter type-id='218df438' name='history'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='4f3898fe' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_live_plot_new' mangled-name='tpk_live_plot_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_live_plot_new'>
      <parameter type-id='fd6fe8cb' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_fit' mangled-name='tpk_model_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_fit'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='dce08e8a' name='options'/>
      <parameter type-id='7610acf5' name='history'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_evaluate' mangled-name='tpk_model_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_evaluate'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='e8ba4b9a' name='options'/>
      <parameter type-id='6a1fcb44' name='logs'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_predict' mangled-name='tpk_model_predict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_predict'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='a9d4fc68' name='options'/>
      <parameter type-id='e44abfb2' name='outputs'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_output_shape' mangled-name='tpk_model_output_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_output_shape'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='18d585ca' name='shape'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_train_on_batch' mangled-name='tpk_model_train_on_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_train_on_batch'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='6a1fcb44' name='logs'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_test_on_batch' mangled-name='tpk_model_test_on_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_test_on_batch'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='6a1fcb44' name='logs'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_predict_on_batch' mangled-name='tpk_model_predict_on_batch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_predict_on_batch'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='e44abfb2' name='outputs'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_compute_gradients' mangled-name='tpk_model_compute_gradients' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_compute_gradients'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='6a1fcb44' name='logs'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_replica_gradient' mangled-name='tpk_model_replica_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_replica_gradient'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='9da381c4' name='replica'/>
      <parameter type-id='2d2d104e' name='gradient'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_reduce_gradients' mangled-name='tpk_model_reduce_gradients' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_reduce_gradients'>
      <parameter type-id='ec609b36' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_gradient' mangled-name='tpk_model_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_gradient'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='49ee8d61' name='gradient'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_apply_gradients' mangled-name='tpk_model_apply_gradients' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_apply_gradients'>
      <parameter type-id='ec609b36' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_hub_fetch' mangled-name='tpk_hub_fetch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_hub_fetch'>
      <parameter type-id='80f4b756' name='model'/>
      <parameter type-id='80f4b756' name='file'/>
      <parameter type-id='25a006f2' name='options'/>
      <parameter type-id='26a90f95' name='path'/>
      <parameter type-id='b59d7dce' name='path_size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_decode' mangled-name='tpk_image_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_decode'>
      <parameter type-id='eaa32e2f' name='bytes'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='cebd2893' name='options'/>
      <parameter type-id='8a9b01dc' name='image'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_load' mangled-name='tpk_image_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='cebd2893' name='options'/>
      <parameter type-id='8a9b01dc' name='image'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_free' mangled-name='tpk_image_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_free'>
      <parameter type-id='c668901e' name='image'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_image_array' mangled-name='tpk_image_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_array'>
      <parameter type-id='91d925f7' name='image'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_image_save' mangled-name='tpk_image_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_save'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='d282434b' name='image'/>
      <parameter type-id='de9613be' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_resize' mangled-name='tpk_image_resize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_resize'>
      <parameter type-id='d282434b' name='image'/>
      <parameter type-id='da99f4b5' name='options'/>
      <parameter type-id='eaa32e2f' name='out'/>
      <parameter type-id='b59d7dce' name='out_size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_crop' mangled-name='tpk_image_crop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_crop'>
      <parameter type-id='d282434b' name='image'/>
      <parameter type-id='1692449f' name='options'/>
      <parameter type-id='eaa32e2f' name='out'/>
      <parameter type-id='b59d7dce' name='out_size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_flip' mangled-name='tpk_image_flip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_flip'>
      <parameter type-id='d282434b' name='image'/>
      <parameter type-id='9690f760' name='options'/>
      <parameter type-id='eaa32e2f' name='out'/>
      <parameter type-id='b59d7dce' name='out_size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_image_dataset_from_directory' mangled-name='tpk_image_dataset_from_directory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_image_dataset_from_directory'>
      <parameter type-id='80f4b756' name='directory'/>
      <parameter type-id='a0f22db5' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_class_names' mangled-name='tpk_dataset_class_names' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_class_names'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_dataset_file_paths' mangled-name='tpk_dataset_file_paths' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_file_paths'>
      <parameter type-id='39b85078' name='dataset'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_new' mangled-name='tpk_vocabulary_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_new'>
      <parameter type-id='002f0f7e' name='words'/>
      <parameter type-id='f1175eb3' name='vocabulary'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_free' mangled-name='tpk_vocabulary_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_free'>
      <parameter type-id='f261e24b' name='vocabulary'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_size' mangled-name='tpk_vocabulary_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_size'>
      <parameter type-id='1005f618' name='vocabulary'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_word' mangled-name='tpk_vocabulary_word' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_word'>
      <parameter type-id='1005f618' name='vocabulary'/>
      <parameter type-id='9da381c4' name='id'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_encode' mangled-name='tpk_vocabulary_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_encode'>
      <parameter type-id='1005f618' name='vocabulary'/>
      <parameter type-id='80f4b756' name='text'/>
      <parameter type-id='4aafb922' name='ids'/>
      <parameter type-id='b59d7dce' name='length'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_imdb_load' mangled-name='tpk_imdb_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_load'>
      <parameter type-id='fafafcff' name='options'/>
      <parameter type-id='33db9407' name='imdb'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_imdb_generate' mangled-name='tpk_imdb_generate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_generate'>
      <parameter type-id='fafafcff' name='options'/>
      <parameter type-id='33db9407' name='imdb'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_imdb_free' mangled-name='tpk_imdb_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_free'>
      <parameter type-id='60887c17' name='imdb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_imdb_x_train' mangled-name='tpk_imdb_x_train' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_x_train'>
      <parameter type-id='5e0a96b4' name='imdb'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_imdb_y_train' mangled-name='tpk_imdb_y_train' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_y_train'>
      <parameter type-id='5e0a96b4' name='imdb'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_imdb_x_test' mangled-name='tpk_imdb_x_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_x_test'>
      <parameter type-id='5e0a96b4' name='imdb'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_imdb_y_test' mangled-name='tpk_imdb_y_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_y_test'>
      <parameter type-id='5e0a96b4' name='imdb'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_imdb_vocabulary' mangled-name='tpk_imdb_vocabulary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_imdb_vocabulary'>
      <parameter type-id='5e0a96b4' name='imdb'/>
      <return type-id='1005f618'/>
    </function-decl>
    <function-decl name='tpk_input' mangled-name='tpk_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_input'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='6d01170f' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_embedding' mangled-name='tpk_embedding' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_embedding'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='5286212c' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_dense' mangled-name='tpk_dense' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dense'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='f6ab8dd2' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_add' mangled-name='tpk_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_add'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_subtract' mangled-name='tpk_subtract' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_subtract'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_multiply' mangled-name='tpk_multiply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_multiply'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_average' mangled-name='tpk_average' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_average'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_maximum' mangled-name='tpk_maximum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_maximum'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_minimum' mangled-name='tpk_minimum' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_minimum'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3cf56813' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_concatenate' mangled-name='tpk_concatenate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_concatenate'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='23bfa0b8' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_dot' mangled-name='tpk_dot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dot'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='3e5bc8d2' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_mnist_load' mangled-name='tpk_mnist_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_load'>
      <parameter type-id='1eb34164' name='mnist'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_mnist_free' mangled-name='tpk_mnist_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_free'>
      <parameter type-id='c0d727a6' name='mnist'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_mnist_x_train' mangled-name='tpk_mnist_x_train' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_x_train'>
      <parameter type-id='1af09577' name='mnist'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_mnist_y_train' mangled-name='tpk_mnist_y_train' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_y_train'>
      <parameter type-id='1af09577' name='mnist'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_mnist_x_test' mangled-name='tpk_mnist_x_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_x_test'>
      <parameter type-id='1af09577' name='mnist'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_mnist_y_test' mangled-name='tpk_mnist_y_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_mnist_y_test'>
      <parameter type-id='1af09577' name='mnist'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_tpu_monitor_new' mangled-name='tpk_tpu_monitor_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tpu_monitor_new'>
      <parameter type-id='ace20199' name='options'/>
      <parameter type-id='67169ea0' name='callback'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_dropout' mangled-name='tpk_dropout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dropout'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='03ab84b2' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_spatial_dropout_1d' mangled-name='tpk_spatial_dropout_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_spatial_dropout_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='a7f0c1d3' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_spatial_dropout_2d' mangled-name='tpk_spatial_dropout_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_spatial_dropout_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='e9a0b832' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_gaussian_noise' mangled-name='tpk_gaussian_noise' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_gaussian_noise'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='a007eaa9' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_masking' mangled-name='tpk_masking' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_masking'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='32edb4bf' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_batch_normalization' mangled-name='tpk_batch_normalization' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_batch_normalization'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='0326d989' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_layer_normalization' mangled-name='tpk_layer_normalization' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_normalization'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='c14df692' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_rescaling' mangled-name='tpk_rescaling' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_rescaling'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='c7d374dd' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_normalization' mangled-name='tpk_normalization' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_normalization'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='29dfa854' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_normalization_adapt' mangled-name='tpk_normalization_adapt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_normalization_adapt'>
      <parameter type-id='34c4d6fa' name='layer'/>
      <parameter type-id='d282434b' name='data'/>
      <parameter type-id='0158b87f' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_npy_load' mangled-name='tpk_npy_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npy_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='73b21798' name='npy'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_npy_free' mangled-name='tpk_npy_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npy_free'>
      <parameter type-id='33b8a922' name='npy'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_npy_array' mangled-name='tpk_npy_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npy_array'>
      <parameter type-id='4cf39c6f' name='npy'/>
      <return type-id='d282434b'/>
    </function-decl>
    <function-decl name='tpk_dataset_from_npy' mangled-name='tpk_dataset_from_npy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_from_npy'>
      <parameter type-id='002f0f7e' name='paths'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_npy_save' mangled-name='tpk_npy_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npy_save'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='d282434b' name='array'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_npz_open' mangled-name='tpk_npz_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npz_open'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='c48e29e5' name='npz'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_npz_free' mangled-name='tpk_npz_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npz_free'>
      <parameter type-id='b5c0318d' name='npz'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_npz_names' mangled-name='tpk_npz_names' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npz_names'>
      <parameter type-id='42f5cb48' name='npz'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_npz_load' mangled-name='tpk_npz_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npz_load'>
      <parameter type-id='42f5cb48' name='npz'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='73b21798' name='npy'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_npz_save' mangled-name='tpk_npz_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_npz_save'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='002f0f7e' name='names'/>
      <parameter type-id='d282434b' name='arrays'/>
      <parameter type-id='8b9a3f1b' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_global_average_pooling_1d' mangled-name='tpk_global_average_pooling_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_global_average_pooling_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='9a8cad99' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_global_max_pooling_1d' mangled-name='tpk_global_max_pooling_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_global_max_pooling_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='f6e78428' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_global_average_pooling_2d' mangled-name='tpk_global_average_pooling_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_global_average_pooling_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='15eecc8c' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_global_max_pooling_2d' mangled-name='tpk_global_max_pooling_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_global_max_pooling_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='516652b5' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_max_pooling_1d' mangled-name='tpk_max_pooling_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_max_pooling_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='3762ff5c' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_max_pooling_2d' mangled-name='tpk_max_pooling_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_max_pooling_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='21c853e9' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_average_pooling_1d' mangled-name='tpk_average_pooling_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_average_pooling_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='48dac265' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_average_pooling_2d' mangled-name='tpk_average_pooling_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_average_pooling_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='d6423a98' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_pad_sequences' mangled-name='tpk_pad_sequences' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_pad_sequences'>
      <parameter type-id='effcd533' name='sequences'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='1c733e67' name='options'/>
      <parameter type-id='81f0cd6c' name='padded'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_to_categorical' mangled-name='tpk_to_categorical' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_to_categorical'>
      <parameter type-id='d282434b' name='classes'/>
      <parameter type-id='9da381c4' name='num_classes'/>
      <parameter type-id='81f0cd6c' name='one_hot'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_word_vectors_load' mangled-name='tpk_word_vectors_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_word_vectors_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='f872f78a' name='options'/>
      <parameter type-id='81f0cd6c' name='embeddings'/>
      <parameter type-id='cb785ebf' name='found'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_profile' mangled-name='tpk_model_profile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_profile'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='684d2fbc' name='options'/>
      <parameter type-id='5a89cd00' name='profile'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_profile_free' mangled-name='tpk_profile_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_free'>
      <parameter type-id='57e31f2a' name='profile'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_profile_summary' mangled-name='tpk_profile_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_summary'>
      <parameter type-id='8be5b84f' name='profile'/>
      <return type-id='b32daa83'/>
    </function-decl>
    <function-decl name='tpk_profile_layer' mangled-name='tpk_profile_layer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_layer'>
      <parameter type-id='8be5b84f' name='profile'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='a06ef6ac'/>
    </function-decl>
    <function-decl name='tpk_profile_buffer' mangled-name='tpk_profile_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_buffer'>
      <parameter type-id='8be5b84f' name='profile'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='f402ab6b'/>
    </function-decl>
    <function-decl name='tpk_profile_moment' mangled-name='tpk_profile_moment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_moment'>
      <parameter type-id='8be5b84f' name='profile'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='83cc305d'/>
    </function-decl>
    <function-decl name='tpk_profile_scale' mangled-name='tpk_profile_scale' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_scale'>
      <parameter type-id='8be5b84f' name='profile'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='cdf4b469'/>
    </function-decl>
    <function-decl name='tpk_profile_advice' mangled-name='tpk_profile_advice' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_profile_advice'>
      <parameter type-id='8be5b84f' name='profile'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='81a81039'/>
    </function-decl>
    <function-decl name='tpk_lstm' mangled-name='tpk_lstm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_lstm'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='3b6c9d05' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_gru' mangled-name='tpk_gru' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_gru'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='c49e110f' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_simple_rnn' mangled-name='tpk_simple_rnn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_simple_rnn'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='60c6d3de' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_bidirectional' mangled-name='tpk_bidirectional' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_bidirectional'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='b9056092' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_time_distributed' mangled-name='tpk_time_distributed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_time_distributed'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='580421ba' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_model_reset_states' mangled-name='tpk_model_reset_states' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_reset_states'>
      <parameter type-id='ec609b36' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_set_remote_options' mangled-name='tpk_set_remote_options' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_set_remote_options'>
      <parameter type-id='c4d5b31d' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_path_is_remote' mangled-name='tpk_path_is_remote' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_path_is_remote'>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tpk_remote_check_writable' mangled-name='tpk_remote_check_writable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_remote_check_writable'>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_flatten' mangled-name='tpk_flatten' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_flatten'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='6ff54f59' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_reshape' mangled-name='tpk_reshape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_reshape'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='fe175a3d' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_permute' mangled-name='tpk_permute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_permute'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='3bda3585' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_repeat_vector' mangled-name='tpk_repeat_vector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_repeat_vector'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='ffd09dd6' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_zero_padding_1d' mangled-name='tpk_zero_padding_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_zero_padding_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='8c9785ef' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_zero_padding_2d' mangled-name='tpk_zero_padding_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_zero_padding_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='0bf150ae' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_cropping_1d' mangled-name='tpk_cropping_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_cropping_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='7cb1a431' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_cropping_2d' mangled-name='tpk_cropping_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_cropping_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='e2148a24' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_up_sampling_1d' mangled-name='tpk_up_sampling_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_up_sampling_1d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='a45aa478' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_up_sampling_2d' mangled-name='tpk_up_sampling_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_up_sampling_2d'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='835341c5' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_resizing' mangled-name='tpk_resizing' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_resizing'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='47f6a24a' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_center_crop' mangled-name='tpk_center_crop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_center_crop'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='30506ff3' name='x'/>
      <parameter type-id='5c09b49f' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_safetensors_load' mangled-name='tpk_safetensors_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='986f6700' name='file'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_safetensors_free' mangled-name='tpk_safetensors_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_free'>
      <parameter type-id='a6cf5d2a' name='file'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_safetensors_count' mangled-name='tpk_safetensors_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_count'>
      <parameter type-id='dadc46bf' name='file'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_safetensors_name' mangled-name='tpk_safetensors_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_name'>
      <parameter type-id='dadc46bf' name='file'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_safetensors_array' mangled-name='tpk_safetensors_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_array'>
      <parameter type-id='dadc46bf' name='file'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='2d2d104e' name='view'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_safetensors_metadata' mangled-name='tpk_safetensors_metadata' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_safetensors_metadata'>
      <parameter type-id='dadc46bf' name='file'/>
      <parameter type-id='80f4b756' name='key'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_model_weight_count' mangled-name='tpk_model_weight_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_weight_count'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_model_weight_name' mangled-name='tpk_model_weight_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_weight_name'>
      <parameter type-id='170998cf' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_model_has_weights' mangled-name='tpk_model_has_weights' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_has_weights'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tpk_model_get_weight' mangled-name='tpk_model_get_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_get_weight'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='2d2d104e' name='view'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_set_weight' mangled-name='tpk_model_set_weight' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_set_weight'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='d282434b' name='values'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_save_weights' mangled-name='tpk_model_save_weights' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_save_weights'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='f1ab1262' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_load_weights' mangled-name='tpk_model_load_weights' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_load_weights'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='51b3325d' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_load_weights_from_memory' mangled-name='tpk_model_load_weights_from_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_load_weights_from_memory'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='eaa32e2f' name='bytes'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='51b3325d' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_vocabulary_load' mangled-name='tpk_vocabulary_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vocabulary_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='118934a7' name='isolation'/>
      <parameter type-id='f1175eb3' name='vocabulary'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_load' mangled-name='tpk_model_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='c24b5ba3' name='options'/>
      <parameter type-id='38142d14' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_load_from_memory' mangled-name='tpk_model_load_from_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_load_from_memory'>
      <parameter type-id='eaa32e2f' name='bytes'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='c24b5ba3' name='options'/>
      <parameter type-id='38142d14' name='model'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_save' mangled-name='tpk_model_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_save'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='ec1c2c4c' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_text_vectorization_new' mangled-name='tpk_text_vectorization_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_text_vectorization_new'>
      <parameter type-id='23ed7e1c' name='options'/>
      <parameter type-id='334f5764' name='vectorizer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tokenizer_load' mangled-name='tpk_tokenizer_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tokenizer_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='b8bfa684' name='options'/>
      <parameter type-id='334f5764' name='vectorizer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_vectorizer_free' mangled-name='tpk_vectorizer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vectorizer_free'>
      <parameter type-id='193079a6' name='vectorizer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_vectorizer_adapt' mangled-name='tpk_vectorizer_adapt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vectorizer_adapt'>
      <parameter type-id='193079a6' name='vectorizer'/>
      <parameter type-id='002f0f7e' name='texts'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_vectorizer_vocabulary' mangled-name='tpk_vectorizer_vocabulary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vectorizer_vocabulary'>
      <parameter type-id='07bd3f29' name='vectorizer'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_vectorizer_width' mangled-name='tpk_vectorizer_width' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vectorizer_width'>
      <parameter type-id='07bd3f29' name='vectorizer'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_vectorizer_encode' mangled-name='tpk_vectorizer_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_vectorizer_encode'>
      <parameter type-id='07bd3f29' name='vectorizer'/>
      <parameter type-id='002f0f7e' name='texts'/>
      <parameter type-id='81f0cd6c' name='rows'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_set_vectorizer' mangled-name='tpk_model_set_vectorizer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_set_vectorizer'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='07bd3f29' name='vectorizer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_set_class_names' mangled-name='tpk_model_set_class_names' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_set_class_names'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='002f0f7e' name='names'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_vectorizer' mangled-name='tpk_model_vectorizer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_vectorizer'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='07bd3f29'/>
    </function-decl>
    <function-decl name='tpk_model_class_names' mangled-name='tpk_model_class_names' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_class_names'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_model_classify' mangled-name='tpk_model_classify' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_classify'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='002f0f7e' name='texts'/>
      <parameter type-id='ac1b74f9' name='options'/>
      <parameter type-id='81f0cd6c' name='probabilities'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_servable_new' mangled-name='tpk_servable_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_new'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='c3c3331f' name='options'/>
      <parameter type-id='75731d27' name='servable'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_servable_free' mangled-name='tpk_servable_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_free'>
      <parameter type-id='873502b7' name='servable'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_servable_input' mangled-name='tpk_servable_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_input'>
      <parameter type-id='66599b94' name='servable'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='2b672a1a'/>
    </function-decl>
    <function-decl name='tpk_servable_output' mangled-name='tpk_servable_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_output'>
      <parameter type-id='66599b94' name='servable'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='2b672a1a'/>
    </function-decl>
    <function-decl name='tpk_servable_vectorizer' mangled-name='tpk_servable_vectorizer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_vectorizer'>
      <parameter type-id='66599b94' name='servable'/>
      <return type-id='07bd3f29'/>
    </function-decl>
    <function-decl name='tpk_servable_class_names' mangled-name='tpk_servable_class_names' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_class_names'>
      <parameter type-id='66599b94' name='servable'/>
      <return type-id='002f0f7e'/>
    </function-decl>
    <function-decl name='tpk_servable_output_shape' mangled-name='tpk_servable_output_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_output_shape'>
      <parameter type-id='66599b94' name='servable'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='18d585ca' name='shape'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_serving_workspace_new' mangled-name='tpk_serving_workspace_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_serving_workspace_new'>
      <parameter type-id='2540623d' name='options'/>
      <parameter type-id='87392b07' name='space'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_serving_workspace_free' mangled-name='tpk_serving_workspace_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_serving_workspace_free'>
      <parameter type-id='ba4ee917' name='space'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_serving_workspace_reserve' mangled-name='tpk_serving_workspace_reserve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_serving_workspace_reserve'>
      <parameter type-id='ba4ee917' name='space'/>
      <parameter type-id='66599b94' name='servable'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_servable_predict' mangled-name='tpk_servable_predict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_predict'>
      <parameter type-id='66599b94' name='servable'/>
      <parameter type-id='ba4ee917' name='space'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='e44abfb2' name='outputs'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_servable_state_size' mangled-name='tpk_servable_state_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_state_size'>
      <parameter type-id='66599b94' name='servable'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_servable_stream' mangled-name='tpk_servable_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_servable_stream'>
      <parameter type-id='66599b94' name='servable'/>
      <parameter type-id='ba4ee917' name='space'/>
      <parameter type-id='0394f008' name='data'/>
      <parameter type-id='e44abfb2' name='states'/>
      <parameter type-id='e44abfb2' name='outputs'/>
      <parameter type-id='b59d7dce' name='output_count'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_server_new' mangled-name='tpk_server_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_server_new'>
      <parameter type-id='873502b7' name='servable'/>
      <parameter type-id='deeb67f4' name='server'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_server_free' mangled-name='tpk_server_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_server_free'>
      <parameter type-id='5cd4c096' name='server'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tpk_server_acquire' mangled-name='tpk_server_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_server_acquire'>
      <parameter type-id='5cd4c096' name='server'/>
      <return type-id='873502b7'/>
    </function-decl>
    <function-decl name='tpk_server_replace' mangled-name='tpk_server_replace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_server_replace'>
      <parameter type-id='5cd4c096' name='server'/>
      <parameter type-id='873502b7' name='servable'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_export_stablehlo' mangled-name='tpk_model_export_stablehlo' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_export_stablehlo'>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='80f4b756' name='folder'/>
      <parameter type-id='10741a6c' name='options'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_name' mangled-name='tpk_model_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_name'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_model_graph' mangled-name='tpk_model_graph' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_graph'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='1a5059b9'/>
    </function-decl>
    <function-decl name='tpk_model_inputs' mangled-name='tpk_model_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_inputs'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='a261dfc7'/>
    </function-decl>
    <function-decl name='tpk_model_outputs' mangled-name='tpk_model_outputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_outputs'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='a261dfc7'/>
    </function-decl>
    <function-decl name='tpk_model_nodes' mangled-name='tpk_model_nodes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_nodes'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='a261dfc7'/>
    </function-decl>
    <function-decl name='tpk_model_layer_count' mangled-name='tpk_model_layer_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_layer_count'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='tpk_model_layer' mangled-name='tpk_model_layer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_layer'>
      <parameter type-id='170998cf' name='model'/>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='34c4d6fa'/>
    </function-decl>
    <function-decl name='tpk_model_find_layer' mangled-name='tpk_model_find_layer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_find_layer'>
      <parameter type-id='170998cf' name='model'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='34c4d6fa'/>
    </function-decl>
    <function-decl name='tpk_layer_class_name' mangled-name='tpk_layer_class_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_class_name'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tpk_layer_output' mangled-name='tpk_layer_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_output'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_layer_model' mangled-name='tpk_layer_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_model'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='ec609b36'/>
    </function-decl>
    <function-decl name='tpk_layer_count_params' mangled-name='tpk_layer_count_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_count_params'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_layer_trainable' mangled-name='tpk_layer_trainable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_trainable'>
      <parameter type-id='09b652df' name='layer'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='tpk_layer_set_trainable' mangled-name='tpk_layer_set_trainable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_layer_set_trainable'>
      <parameter type-id='34c4d6fa' name='layer'/>
      <parameter type-id='c894953d' name='trainable'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_model_count_trainable_params' mangled-name='tpk_model_count_trainable_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_model_count_trainable_params'>
      <parameter type-id='170998cf' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='tpk_node_dtype' mangled-name='tpk_node_dtype' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_node_dtype'>
      <parameter type-id='b0fee8bc' name='node'/>
      <return type-id='096b79f2'/>
    </function-decl>
    <function-decl name='tpk_node_inputs' mangled-name='tpk_node_inputs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_node_inputs'>
      <parameter type-id='b0fee8bc' name='node'/>
      <return type-id='a261dfc7'/>
    </function-decl>
    <function-decl name='tpk_call_model' mangled-name='tpk_call_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_call_model'>
      <parameter type-id='1a5059b9' name='graph'/>
      <parameter type-id='ec609b36' name='model'/>
      <parameter type-id='a261dfc7' name='inputs'/>
      <parameter type-id='129a30ef' name='options'/>
      <return type-id='30506ff3'/>
    </function-decl>
    <function-decl name='tpk_dataset_read_tfrecord' mangled-name='tpk_dataset_read_tfrecord' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_read_tfrecord'>
      <parameter type-id='8a1b49d1' name='files'/>
      <parameter type-id='7accd552' name='options'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_dataset_parse_example' mangled-name='tpk_dataset_parse_example' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_dataset_parse_example'>
      <parameter type-id='8a1b49d1' name='records'/>
      <parameter type-id='682ad0b5' name='features'/>
      <return type-id='8a1b49d1'/>
    </function-decl>
    <function-decl name='tpk_tfrecord_writer_new' mangled-name='tpk_tfrecord_writer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tfrecord_writer_new'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='201b4316' name='options'/>
      <parameter type-id='a1abf856' name='writer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tfrecord_write' mangled-name='tpk_tfrecord_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tfrecord_write'>
      <parameter type-id='b37e3438' name='writer'/>
      <parameter type-id='eaa32e2f' name='record'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tfrecord_write_example' mangled-name='tpk_tfrecord_write_example' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tfrecord_write_example'>
      <parameter type-id='b37e3438' name='writer'/>
      <parameter type-id='002f0f7e' name='names'/>
      <parameter type-id='d282434b' name='values'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tfrecord_writer_finish' mangled-name='tpk_tfrecord_writer_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tfrecord_writer_finish'>
      <parameter type-id='b37e3438' name='writer'/>
      <return type-id='b73fcebc'/>
    </function-decl>
    <function-decl name='tpk_tfrecord_writer_free' mangled-name='tpk_tfrecord_writer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='tpk_tfrecord_writer_free'>
      <parameter type-id='b37e3438' name='writer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='aeab40bb'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='2dd70a48'/>
    </function-type>
    <function-type size-in-bits='64' id='980a934b'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a0eb0f08'/>
    </function-type>
    <function-type size-in-bits='64' id='e5e5dc16'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='a0eb0f08'/>
    </function-type>
    <function-type size-in-bits='64' id='500d8bf7'>
      <parameter type-id='3dafe469'/>
      <parameter type-id='d8e6b335'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='57ee5540'>
      <parameter type-id='3dafe469'/>
      <parameter type-id='9c331782'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='48e58179'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9c331782'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='73e3c19f'>
      <parameter type-id='943ea435'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='194ef5ed'>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='a8fd7541'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b73fcebc'/>
    </function-type>
    <function-type size-in-bits='64' id='9f023ffa'>
      <parameter type-id='3dafe469'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='8a1b49d1'/>
    </function-type>
    <function-type size-in-bits='64' id='2122906f'>
      <parameter type-id='deaa2d63'/>
      <parameter type-id='deaa2d63'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='90577888'/>
    </function-type>
    <function-type size-in-bits='64' id='a9b54453'>
      <parameter type-id='d7eb8c09'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='90577888'/>
    </function-type>
    <function-type size-in-bits='64' id='b3738d83'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7deeca6c'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='db54b134'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
