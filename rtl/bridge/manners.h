// What the bridge tells its copy of Verilator's run-time library.
#pragma once
#include <stdexcept>

struct design_manners {
    // Until a reset has ended, registers hold anything, so a failed assertion means nothing.
    bool is_resetting;
    bool is_quiet;
    bool was_excused; // a failure was passed over for that reason
};

// Of the simulation that this thread is running.
extern thread_local design_manners *manners;

// $finish, as distinct from the errors that also stop a simulation.
struct design_finished : std::runtime_error {
    using std::runtime_error::runtime_error;
};
