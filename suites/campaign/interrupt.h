#pragma once

namespace shardcheck::campaign {

// From now on the first Ctrl-C or SIGTERM asks the run to wind up, and a second ends it at once.
void wind_up_on_interrupt();
bool was_interrupted();

}  // namespace shardcheck::campaign
