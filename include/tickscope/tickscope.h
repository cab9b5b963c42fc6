#pragma once

// The whole C++ library. The sampler, which is a library of its own, is <tickscope/sampler.h>.

#include "tickscope/builder.h"
#include "tickscope/error.h"
#include "tickscope/load.h"
#include "tickscope/log_records.h"
#include "tickscope/profile.h"
#include "tickscope/view.h"
