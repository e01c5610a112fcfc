#pragma once

#include <string>

#include "reports/excerpt.h"
#include "reports/page/page.h"

namespace shardcheck::report {

// Expected against got. HTML draws the array coloured by device; the others list the wrong rows.
void show_excerpt(Page& page, const Excerpt& excerpt);

}  // namespace shardcheck::report
