# The optional back ends. AUTO looks for their libraries at each configuration; ON requires them.
# Inside another project, which links only the library, they are off unless asked for.
set(backend_default OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(backend_default AUTO)
endif()
set(SHARDCHECK_MPI ${backend_default} CACHE STRING "Build the mpi back end: AUTO, ON or OFF")
set(SHARDCHECK_CUDA ${backend_default} CACHE STRING "Build the nccl back end: AUTO, ON or OFF")

set(MPI_CXX_SKIP_MPICXX ON)
if(SHARDCHECK_MPI STREQUAL "AUTO")
  find_package(MPI QUIET COMPONENTS CXX)
  set(SHARDCHECK_MPI OFF)
  if(MPI_CXX_FOUND)
    set(SHARDCHECK_MPI ON)
  endif()
endif()
if(SHARDCHECK_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

macro(shardcheck_find_cuda required)
  find_package(CUDAToolkit 12 QUIET ${required})
  find_path(NCCL_INCLUDE_DIR nccl.h ${required}
    HINTS ${NCCL_ROOT} ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES include)
  find_library(NCCL_LIBRARY nccl ${required}
    HINTS ${NCCL_ROOT} ${NCCL_INCLUDE_DIR}/.. ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES lib)
  # The toolkit's nvcc is often not on the PATH.
  if(CUDAToolkit_NVCC_EXECUTABLE AND NOT DEFINED ENV{CUDACXX})
    set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
endmacro()

macro(shardcheck_try_nvcc works)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(${works} ON)
  else()
    # So that the next configuration tries again.
    unset(CMAKE_CUDA_COMPILER CACHE)
    message(WARNING "The nccl back end is off: nvcc does not work with the default g++. "
      "Set CUDAHOSTCXX to one that it supports.")
  endif()
endmacro()

if(SHARDCHECK_CUDA STREQUAL "AUTO")
  shardcheck_find_cuda("")
  set(SHARDCHECK_CUDA OFF)
  if(CUDAToolkit_NVCC_EXECUTABLE AND CUDAToolkit_FOUND)
    if(NCCL_INCLUDE_DIR AND NCCL_LIBRARY)
      shardcheck_try_nvcc(SHARDCHECK_CUDA)
    else()
      message(WARNING "The nccl back end is off: CUDA is here, but NCCL is not. Set NCCL_ROOT.")
    endif()
  endif()
endif()
if(SHARDCHECK_CUDA)
  shardcheck_find_cuda(REQUIRED)
  # Machine code for Hopper, and PTX that the driver compiles for any other GPU from Ampere on.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "90-real;80-virtual" CACHE STRING "GPU architectures")
  endif()
  enable_language(CUDA)
  # Programs name the runtime that they link.
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
endif()

message(STATUS "Back ends: cpu ON, mpi ${SHARDCHECK_MPI}, nccl ${SHARDCHECK_CUDA}")
