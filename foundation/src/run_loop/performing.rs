//! `performSelector:` later, and on another thread.

use super::mode::Mode;
use super::ns_run_loop;
use super::request::{Message, Request, Task};
use super::schedule::Shelf;
use super::timer::{Start, timer};
use crate::collections::array::NSArray;
use crate::define::*;
use crate::program::exception::NSDestinationInvalidException;
use crate::sharing::*;
use crate::threads::thread::{self, NSThread};

category!(NSObject (NSDelayedPerforming): DELAYED, ON_THREAD);

methods! { const DELAYED for NSObject {
    "performSelector:withObject:afterDelay:" =>
    fn after(&self, action: Action, argument: Any, delay: f64) -> Result<()> {
        send_after(Message::new(self, action, argument)?, delay, &[Mode::DEFAULT])
    }

    "performSelector:withObject:afterDelay:inModes:" =>
    fn after_in(&self, action: Action, argument: Any, delay: f64, modes: &NSArray) -> Result<()> {
        send_after(Message::new(self, action, argument)?, delay, &Mode::all_named(modes)?)
    }

    "cancelPreviousPerformRequestsWithTarget:" => fn cancel_all(_class, target: Any) -> Result<()> {
        cancel(target, None)
    }

    "cancelPreviousPerformRequestsWithTarget:selector:object:" =>
    fn cancel_one(_class, target: Any, action: Action, argument: Any) -> Result<()> {
        cancel(target, Some((action, argument)))
    }
} }

methods! { const ON_THREAD for NSObject {
    "performSelectorOnMainThread:withObject:waitUntilDone:" =>
    fn on_main(&self, action: Action, argument: Any, waits: bool) -> Result<()> {
        send_on(thread::main(), Message::new(self, action, argument)?, waits, None)
    }

    "performSelectorOnMainThread:withObject:waitUntilDone:modes:" =>
    fn on_main_in(&self, action: Action, argument: Any, waits: bool, modes: Option<&NSArray>) -> Result<()> {
        let message = Message::new(self, action, argument)?;
        modes.map_or(Ok(()), |modes| send_on(thread::main(), message, waits, Some(modes)))
    }

    "performSelector:onThread:withObject:waitUntilDone:" =>
    fn on(&self, action: Action, thread: &NSThread, argument: Any, waits: bool) -> Result<()> {
        send_on(thread, Message::new(self, action, argument)?, waits, None)
    }

    "performSelector:onThread:withObject:waitUntilDone:modes:" =>
    fn on_in(
        &self,
        action: Action,
        thread: &NSThread,
        argument: Any,
        waits: bool,
        modes: Option<&NSArray>,
    ) -> Result<()> {
        let message = Message::new(self, action, argument)?;
        modes.map_or(Ok(()), |modes| send_on(thread, message, waits, Some(modes)))
    }
} }

fn send_after(message: Message, delay: f64, modes: &[Mode]) -> Result<()> {
    if modes.is_empty() {
        return Ok(());
    }
    let run_loop = ns_run_loop::current()?;
    let place = (Shelf::Delayed, address(Some(&message.target)) as u64);
    let request =
        Request::submit(run_loop.schedule(), &[Mode::COMMON], place, Task::Message(message))?;
    let due = request.clone();
    let timer = timer(Start::After(delay), None, Arc::new(move |_| due.run().map(drop)), None)?;
    request.ivars().timer.store(Some(&timer));
    for &mode in modes {
        timer.ivars().membership.add(&timer, run_loop.schedule(), mode);
    }
    Ok(())
}

fn cancel(target: Any, only: Option<(Action, Any)>) -> Result<()> {
    let (run_loop, rank) = (ns_run_loop::current()?, address(target) as u64);
    let requests = run_loop.schedule().items(Mode::COMMON, Shelf::Delayed, rank..=rank);
    requests
        .filter_map(|it| it.downcast::<Request>().ok())
        .try_for_each(|it| it.cancel_if(target, only))
}

/// With no list of modes, it is for the common ones.
fn send_on(
    thread: &NSThread,
    message: Message,
    waits: bool,
    modes: Option<&NSArray>,
) -> Result<()> {
    let listed = modes.map(Mode::all_named).transpose()?;
    let modes = listed.as_deref().unwrap_or(&[Mode::COMMON]);
    let submit = |task| match ns_run_loop::of_thread(thread)? {
        Some(run_loop) => {
            Request::submit(run_loop.schedule(), modes, (Shelf::Performs, 0), task).map(drop)
        }
        None => Ok(()),
    };
    if !waits || modes.is_empty() {
        return submit(Task::Message(message));
    } else if *thread::current()? == *thread {
        return message.send();
    }
    let (errand, outcome) = errand();
    submit(Task::Awaited(message, errand))?;
    outcome.wait().then_some(()).ok_or_else(|| {
        let problem = format_args!("target thread exited while waiting for the perform");
        complaint(NSDestinationInvalidException, problem)
    })
}
