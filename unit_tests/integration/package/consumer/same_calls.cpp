#include "calls.hpp"

bool same_calls_work() { return all_families_work(); }
