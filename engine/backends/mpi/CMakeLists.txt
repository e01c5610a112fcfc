add_library(shardcheck_mpi OBJECT mpi_backend.cc)
target_link_libraries(shardcheck_mpi PUBLIC shardcheck_engine MPI::MPI_CXX)
set_property(GLOBAL PROPERTY shardcheck_mpi_uses engine)
