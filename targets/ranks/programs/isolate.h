#pragma once

namespace shardcheck::ranks {

// Gives this process and its children a network that has only loopback, and a /dev/shm of their
// own: mpirun listens on every interface, whatever it is told. False, with nothing changed, where
// the system allows no namespaces. The process must have only one thread.
bool isolate();

}  // namespace shardcheck::ranks
