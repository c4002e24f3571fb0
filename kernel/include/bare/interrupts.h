// Interrupt handlers, for timers, device lines and pins.
//
// Handlers run one at a time on the boot core, each inside an autorelease pool. One may allocate,
// send messages, retain, release, print and signal a condition. If it would have to block (on a
// held mutex, in a sleep or a join), the program stops with a message that says so.
#ifndef BARE_INTERRUPTS_H
#define BARE_INTERRUPTS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An attached handler. The functions below give 0 on failure, and set errno: EINVAL for a null
/// handler, a period of 0 or a line that the board lacks; EBUSY for a line or pin that has a
/// handler; ENODEV for a pin that cannot interrupt; EAGAIN if 64 are attached.
typedef uint64_t bare_handler_t;

/// Calls `function(argument)` once, after a delay.
bare_handler_t bare_timer_after(uint64_t nanoseconds, void (*function)(void *), void *argument);

/// Calls `function(argument)` at every period. Calls that fall behind are dropped, not made up.
bare_handler_t bare_timer_every(uint64_t nanoseconds, void (*function)(void *), void *argument);

/// Calls `function(argument)` whenever a device raises `line`: a GIC INTID from 32 up, or on the
/// Pi 3 a GPU interrupt below 64. The handler must make the device lower it.
bare_handler_t bare_interrupt_attach(unsigned line, void (*function)(void *), void *argument);

typedef enum { BARE_EDGE_RISING, BARE_EDGE_FALLING, BARE_EDGE_BOTH } bare_edge;

/// Calls `function(argument)` after each such edge on one of GPIO 0 to 27 of a Pi 3 or 4. Edges
/// that come faster than the handler runs count as one.
bare_handler_t bare_gpio_on_edge(unsigned pin, bare_edge edge, void (*function)(void *),
                                 void *argument);

#ifdef __BLOCKS__
/// The same four with a block, which is copied, and released when the handler is done with.
bare_handler_t bare_timer_after_block(uint64_t nanoseconds, void (^block)(void));
bare_handler_t bare_timer_every_block(uint64_t nanoseconds, void (^block)(void));
bare_handler_t bare_interrupt_attach_block(unsigned line, void (^block)(void));
bare_handler_t bare_gpio_on_edge_block(unsigned pin, bare_edge edge, void (^block)(void));
#endif

/// Detaches a handler, and says whether it was attached. A thread's call returns only once the
/// handler has stopped running. A handler may detach itself.
bool bare_handler_detach(bare_handler_t handler);

/// Whether the caller is an interrupt handler.
bool bare_in_handler(void);

/// Masks this core's interrupts, and so preemption. Restore the states innermost first.
uintptr_t bare_interrupts_mask(void);
void bare_interrupts_restore(uintptr_t state);

/// The index of the core that is running the caller. A thread may move unless it has masked.
unsigned bare_current_core(void);

#ifdef __cplusplus
}
#endif

#endif
