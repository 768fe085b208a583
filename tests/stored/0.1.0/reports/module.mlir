#all_replicas = dense<[[0, 1]]> : tensor<1x2xi64>
module @step attributes {mhlo.num_replicas = 2 : i32, mhlo.num_partitions = 1 : i32} {
  func.func public @main(
      %0: tensor<1x1xf32> {tf.aliasing_output = 2 : i32},
      %1: tensor<1x1xf32>,
      %2: tensor<f32>,
      %3: tensor<1x1xf32>,
      %4: tensor<1xf32>,
      %5: tensor<1xf32>,
      %6: tensor<1x1xf32> {tf.aliasing_output = 3 : i32},
      %7: tensor<f32>,
      %8: tensor<f32>,
      %9: tensor<f32>)
      -> (tensor<f32>, tensor<f32>, tensor<1x1xf32>, tensor<1x1xf32>) {
    %10 = "stablehlo.convert"(%1) : (tensor<1x1xf32>) -> tensor<1x1xbf16>
    %11 = "stablehlo.convert"(%0) : (tensor<1x1xf32>) -> tensor<1x1xbf16>
    %12 = "stablehlo.dot_general"(%10, %11) {dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [], rhs_batching_dimensions = [], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x1xbf16>, tensor<1x1xbf16>) -> tensor<1x1xf32>
    %13 = "stablehlo.constant"() {value = dense<0x00000000> : tensor<f32>} : () -> tensor<f32>
    %14 = "stablehlo.broadcast_in_dim"(%13) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1xf32>
    %15 = "stablehlo.compare"(%5, %14) {comparison_direction = #stablehlo<comparison_direction GT>} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
    %16 = "stablehlo.constant"() {value = dense<0x3F800000> : tensor<f32>} : () -> tensor<f32>
    %17 = "stablehlo.subtract"(%12, %3) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %18 = "stablehlo.multiply"(%17, %17) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %19 = "stablehlo.reshape"(%18) : (tensor<1x1xf32>) -> tensor<1xf32>
    %20 = "stablehlo.multiply"(%19, %4) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %21 = "stablehlo.select"(%15, %20, %14) : (tensor<1xi1>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %22 = "stablehlo.constant"() {value = dense<0x00000000> : tensor<f32>} : () -> tensor<f32>
    %23 = "stablehlo.reduce"(%21, %22) ({
    ^bb0(%24: tensor<f32>, %25: tensor<f32>):
      %26 = "stablehlo.add"(%24, %25) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%26) : (tensor<f32>) -> ()
    }) {dimensions = array<i64: 0>} : (tensor<1xf32>, tensor<f32>) -> tensor<f32>
    %27 = "stablehlo.all_reduce"(%23) ({
    ^bb0(%28: tensor<f32>, %29: tensor<f32>):
      %30 = "stablehlo.add"(%28, %29) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%30) : (tensor<f32>) -> ()
    }) {replica_groups = #all_replicas} : (tensor<f32>) -> tensor<f32>
    %31 = "stablehlo.maximum"(%2, %16) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %32 = "stablehlo.divide"(%27, %31) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %33 = "stablehlo.divide"(%16, %31) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %34 = "stablehlo.broadcast_in_dim"(%33) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1xf32>
    %35 = "stablehlo.select"(%15, %34, %14) : (tensor<1xi1>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %36 = "stablehlo.multiply"(%35, %4) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %37 = "stablehlo.reshape"(%36) : (tensor<1xf32>) -> tensor<1x1xf32>
    %38 = "stablehlo.multiply"(%37, %17) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %39 = "stablehlo.add"(%38, %38) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %40 = "stablehlo.convert"(%1) : (tensor<1x1xf32>) -> tensor<1x1xbf16>
    %41 = "stablehlo.convert"(%39) : (tensor<1x1xf32>) -> tensor<1x1xbf16>
    %42 = "stablehlo.dot_general"(%40, %41) {dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [], rhs_batching_dimensions = [], lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x1xbf16>, tensor<1x1xbf16>) -> tensor<1x1xf32>
    %43 = "stablehlo.all_reduce"(%42) ({
    ^bb0(%44: tensor<f32>, %45: tensor<f32>):
      %46 = "stablehlo.add"(%44, %45) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%46) : (tensor<f32>) -> ()
    }) {replica_groups = #all_replicas} : (tensor<1x1xf32>) -> tensor<1x1xf32>
    %47 = "stablehlo.is_finite"(%27) : (tensor<f32>) -> tensor<i1>
    %48 = "stablehlo.convert"(%47) : (tensor<i1>) -> tensor<f32>
    %49 = "stablehlo.constant"() {value = dense<0x3F800000> : tensor<f32>} : () -> tensor<f32>
    %50 = "stablehlo.reduce"(%48, %49) ({
    ^bb0(%51: tensor<f32>, %52: tensor<f32>):
      %53 = "stablehlo.minimum"(%51, %52) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%53) : (tensor<f32>) -> ()
    }) {dimensions = array<i64>} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %54 = "stablehlo.convert"(%50) : (tensor<f32>) -> tensor<i1>
    %55 = "stablehlo.multiply"(%43, %43) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %56 = "stablehlo.is_finite"(%55) : (tensor<1x1xf32>) -> tensor<1x1xi1>
    %57 = "stablehlo.convert"(%56) : (tensor<1x1xi1>) -> tensor<1x1xf32>
    %58 = "stablehlo.constant"() {value = dense<0x3F800000> : tensor<f32>} : () -> tensor<f32>
    %59 = "stablehlo.reduce"(%57, %58) ({
    ^bb0(%60: tensor<f32>, %61: tensor<f32>):
      %62 = "stablehlo.minimum"(%60, %61) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%62) : (tensor<f32>) -> ()
    }) {dimensions = array<i64: 0, 1>} : (tensor<1x1xf32>, tensor<f32>) -> tensor<f32>
    %63 = "stablehlo.convert"(%59) : (tensor<f32>) -> tensor<i1>
    %64 = "stablehlo.broadcast_in_dim"(%7) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1x1xf32>
    %65 = "stablehlo.multiply"(%43, %43) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %66 = "stablehlo.constant"() {value = dense<0x3DCCCCCD> : tensor<f32>} : () -> tensor<f32>
    %67 = "stablehlo.broadcast_in_dim"(%66) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1x1xf32>
    %68 = "stablehlo.multiply"(%65, %67) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %69 = "stablehlo.constant"() {value = dense<0x3F666666> : tensor<f32>} : () -> tensor<f32>
    %70 = "stablehlo.broadcast_in_dim"(%69) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1x1xf32>
    %71 = "stablehlo.multiply"(%6, %70) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %72 = "stablehlo.add"(%71, %68) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %73 = "stablehlo.constant"() {value = dense<0x33D6BF95> : tensor<f32>} : () -> tensor<f32>
    %74 = "stablehlo.broadcast_in_dim"(%73) {broadcast_dimensions = array<i64>} : (tensor<f32>) -> tensor<1x1xf32>
    %75 = "stablehlo.add"(%72, %74) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %76 = "stablehlo.sqrt"(%75) : (tensor<1x1xf32>) -> tensor<1x1xf32>
    %77 = "stablehlo.multiply"(%64, %43) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %78 = "stablehlo.divide"(%77, %76) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %79 = "stablehlo.subtract"(%0, %78) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %80 = "stablehlo.select"(%54, %63, %54) : (tensor<i1>, tensor<i1>, tensor<i1>) -> tensor<i1>
    %81 = "stablehlo.broadcast_in_dim"(%80) {broadcast_dimensions = array<i64>} : (tensor<i1>) -> tensor<1x1xi1>
    %82 = "stablehlo.select"(%81, %79, %0) : (tensor<1x1xi1>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %83 = "stablehlo.select"(%81, %72, %6) : (tensor<1x1xi1>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    %84 = "stablehlo.convert"(%80) : (tensor<i1>) -> tensor<f32>
    "func.return"(%32, %84, %82, %83) : (tensor<f32>, tensor<f32>, tensor<1x1xf32>, tensor<1x1xf32>) -> ()
  }
}
