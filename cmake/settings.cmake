# Compiler settings for every folder.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "shardcheck needs GCC 16 or newer, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Its docs/install.md says how to get one.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# -O3 builds slower, and only the few hot loops that ask for it gain.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CCACHE ccache)
  if(CCACHE)
    # Copies of the checkout share their objects, and so do builds with and without -Werror.
    # Depend mode spares a miss from preprocessing twice, which is a fifth of its time.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_IGNOREOPTIONS=-Werror CCACHE_DEPEND=1 ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endif()

set(host_flags -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare
  -ffp-contract=off -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(SHARDCHECK_WERROR)
  list(APPEND host_flags -Werror)
endif()
if(SHARDCHECK_SANITIZE)
  list(APPEND host_flags -fsanitize=${SHARDCHECK_SANITIZE} -fno-sanitize-recover=all -O0 -g1)
  add_link_options(-fsanitize=${SHARDCHECK_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
