//! Operations, and the queues that start them once they are ready.

mod operation;

mod kinds;

mod queue;
