# One source of all kernels, so that a new *_kernel.h needs no list.
file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/engine/*_kernel.h)
list(TRANSFORM kernel_headers REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT kernels.cu CONTENT "${includes}")

add_library(shardcheck_gpu_kernels OBJECT ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)
target_include_directories(shardcheck_gpu_kernels PRIVATE ${PROJECT_SOURCE_DIR})
# Fused multiply-adds would round differently from the host.
target_compile_options(shardcheck_gpu_kernels PRIVATE --fmad=false --expt-relaxed-constexpr)
# The newest that nvcc has, so the kernels and all that they include keep to it.
set_target_properties(shardcheck_gpu_kernels PROPERTIES CUDA_STANDARD 20)

# The host code, which tests link with a double in place of the libraries.
add_library(shardcheck_nccl OBJECT
  device_backend.cc kernel_table.cc nccl_backend.cc placement.cc strided_copy.cc)
target_link_libraries(shardcheck_nccl PUBLIC shardcheck_engine)
target_include_directories(shardcheck_nccl SYSTEM PUBLIC
  ${NCCL_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_sources(shardcheck_nccl INTERFACE $<TARGET_OBJECTS:shardcheck_gpu_kernels>)

add_library(shardcheck_gpu OBJECT launch.cc)
target_link_libraries(shardcheck_gpu PUBLIC shardcheck_nccl CUDA::cudart_static ${NCCL_LIBRARY})
set_property(GLOBAL PROPERTY shardcheck_gpu_uses nccl engine)

if(SHARDCHECK_TESTS)
  # The shared runtime takes the kernels' registration, and yields the other calls to the double.
  add_library(shardcheck_gpu_double OBJECT
    double/cuda_double.cc double/nccl_double.cc)
  target_link_libraries(shardcheck_gpu_double PUBLIC shardcheck_nccl CUDA::cudart)
  target_compile_options(shardcheck_gpu_double PRIVATE -O0)
  set_property(GLOBAL PROPERTY shardcheck_gpu_double_uses nccl test_ranks engine)
endif()
