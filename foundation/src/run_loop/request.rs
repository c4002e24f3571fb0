//! A message or a block that a loop is to run once.

use super::membership::Membership;
use super::mode::Mode;
use super::schedule::{Schedule, Shelf};
use super::timer::NSTimer;
use crate::collections::equality::equal_or_nil;
use crate::define::*;
use crate::sharing::*;

pub struct Message {
    pub target: SharedObject,
    pub action: Action,
    pub argument: Option<SharedObject>,
}

impl Message {
    pub fn new(target: &Object, action: Action, argument: Any) -> Result<Self> {
        Ok(Self {
            target: share(target),
            action: action.required()?,
            argument: argument.map(share),
        })
    }

    pub fn argument(&self) -> Any<'_> {
        self.argument.as_ref().map(|argument| &***argument)
    }

    pub fn send(&self) -> Result<()> {
        self.action.send(&self.target, self.argument())
    }
}

pub enum Task {
    Message(Message),
    /// Its sender is waiting.
    Awaited(Message, Errand),
    Block(SharedBlock),
}

pub struct State {
    membership: Membership,
    task: Option<Task>,
    /// What will run it, if it is delayed.
    pub timer: Weak<NSTimer>,
}

impl State {
    fn new(shelf: Shelf, rank: u64, task: Option<Task>) -> Self {
        Self { membership: Membership::new(shelf, rank), task, timer: Weak::default() }
    }
}

class! {
    pub struct __NSRunLoopRequest: NSObject where Self: Sync {
        ivars: State = State::new(Shelf::Blocks, 0, None),
    }
}

pub type Request = __NSRunLoopRequest;

impl Request {
    /// It runs in whichever of the modes comes first.
    pub fn submit(
        schedule: &Arc<Schedule>,
        modes: &[Mode],
        (shelf, rank): (Shelf, u64),
        task: Task,
    ) -> Result<Strong<Self>> {
        let request = Self::with_ivars(State::new(shelf, rank, Some(task)))?;
        for &mode in modes {
            request.ivars().membership.add(&request, schedule, mode);
        }
        Ok(request)
    }

    /// Says whether it had yet to run. The caller has a count of the request.
    pub fn run(&self) -> Result<bool> {
        let State { membership, task, .. } = self.ivars();
        match membership.invalidate().and(task.as_ref()) {
            None => return Ok(false),
            Some(Task::Message(message)) => message.send()?,
            Some(Task::Awaited(message, errand)) => message.send().map(|()| errand.finish())?,
            Some(Task::Block(block)) => block.call(())?,
        }
        Ok(true)
    }

    /// Cancels it if it is a message to `target`, and has the action and argument if those are given.
    pub fn cancel_if(&self, target: Any, only: Option<(Action, Any)>) -> Result<()> {
        let State { membership, task: Some(Task::Message(message)), timer } = self.ivars() else {
            return Ok(());
        };
        let is_same = |(action, argument)| {
            Ok(action == message.action && equal_or_nil(argument, message.argument())?)
        };
        if target == Some(&**message.target) && only.map_or(Result::Ok(true), is_same)? {
            membership.invalidate();
            timer.load().inspect(|timer| timer.retire());
        }
        Ok(())
    }
}
