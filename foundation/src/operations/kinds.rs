//! `NSBlockOperation` and `NSInvocationOperation`.

use bare_objc_abi::encoding::Type;
use bare_objc_dispatch::{Group, Qos, Queue};

use super::operation::NSOperation;
use crate::collections::array::array;
use crate::define::*;
use crate::messaging::invocation::NSInvocation;
use crate::messaging::root::Signatures;
use crate::sharing::*;
use crate::values::value::value;

string_constants! {
    NSInvocationOperationVoidResultException = c"NSInvocationOperationVoidResultException";
    NSInvocationOperationCancelledException = c"NSInvocationOperationCancelledException";
}

class! {
    pub struct NSBlockOperation: NSOperation where Self: Sync {
        ivars: SpinLock<Vec<SharedBlock>> = SpinLock::new(Vec::new()),
        include: [BLOCKS],
    }
}

methods! { const BLOCKS for NSBlockOperation {
    "blockOperationWithBlock:" => fn with_block(class, block: &Block<()>) -> Result<Option<Owned>> {
        let made = class.as_object().alloc()?.map(|it| it.init()).transpose()?.flatten();
        made.as_deref()
            .and_then(Object::downcast::<Self>)
            .map(|it| it.add_block(block))
            .transpose()?;
        Ok(made)
    }

    "addExecutionBlock:" => pub fn add_block(&self, block: &Block<()>) -> Result<()> {
        if self.is_executing()? || self.is_finished()? {
            return Err(invalid(
                "blocks cannot be added after the operation has started executing or finished",
            ));
        }
        let block = Shared(block.copy());
        self.ivars().with(|blocks| blocks.push(block));
        Ok(())
    }

    "executionBlocks" => fn blocks(&self) -> Result<Owned> {
        array(self.ivars().with(|blocks| blocks.iter().map(|it| it.as_object().owned()).collect()))
    }

    // The blocks are let go of once they have run, as they often hold the operation.
    "main" => fn main(&self) -> Result<()> {
        let mut blocks = self.ivars().with(core::mem::take).into_iter();
        let Some(first) = blocks.next() else { return Ok(()) };
        let others = (blocks.len() > 0).then(Group::empty);
        for (group, block) in others.iter().cycle().zip(blocks) {
            let call = move || block.call(()).unwrap_or_else(|raised| raised.terminate());
            Queue::global(Qos::Default).spawn(group.track(call));
        }
        let outcome = first.call(());
        others.inspect(|group| _ = group.wait(Deadline::NEVER));
        outcome
    }
} }

#[derive(Default)]
pub struct Invoking {
    invocation: Option<SharedObject>,
    raised: Option<SharedObject>,
}

class! {
    pub struct NSInvocationOperation: NSOperation where Self: Sync {
        ivars: SpinLock<Invoking> = SpinLock::new(Invoking::default()),
        include: [INVOKING],
    }
}

methods! { const INVOKING for NSInvocationOperation {
    "initWithInvocation:" => init with_invocation(&self, invocation: &NSInvocation) -> Result<()> {
        self.keep(invocation)
    }

    "initWithTarget:selector:object:" =>
    init with_target(
        &self,
        target: &Object,
        selector: Sel,
        argument: Any,
    ) -> Result<Option<Owned>> {
        let Some(signature) = target.method_signature_for(Some(selector))? else { return Ok(None) };
        self.keep(&*invocation_of(&signature, target, selector, argument)?)?;
        Ok(Some(self.owned()))
    }

    "invocation" => fn invocation(&self) -> Option<Owned> { self.kept().map(Strong::into_object) }

    "main" => fn main(&self) {
        if let Some(Err(raised)) = self.kept().map(|invocation| invocation.invoke()) {
            let raised = raised.object().map(share);
            drop(self.ivars().with(|state| core::mem::replace(&mut state.raised, raised)));
        }
    }

    "result" => fn result(&self) -> Result<Option<Owned>> {
        if let Some(raised) = self.ivars().with(|state| unshare(&state.raised)) {
            return Err(Exception::new(&raised));
        } else if self.is_cancelled()? {
            return Err(complaint(
                NSInvocationOperationCancelledException,
                format_args!("operation was cancelled"),
            ));
        }
        let Some(invocation) = self.kept().filter(|_| self.is_finished().unwrap_or(false)) else {
            return Ok(None);
        };
        result_of(&invocation)?.ok_or_else(|| {
            complaint(
                NSInvocationOperationVoidResultException,
                format_args!("the method returns void"),
            )
        })
    }
} }

impl NSInvocationOperation {
    fn keep(&self, invocation: &NSInvocation) -> Result<()> {
        invocation.retain_arguments()?;
        drop(self.ivars().with(|state| state.invocation.replace(share(invocation))));
        Ok(())
    }

    fn kept(&self) -> Option<Strong<NSInvocation>> {
        self.ivars().with(|state| unshare(&state.invocation))?.downcast().ok()
    }
}

#[allow(unsafe_code)]
fn invocation_of(
    signature: &Object,
    target: &Object,
    selector: Sel,
    argument: Any,
) -> Result<Strong<NSInvocation>> {
    let argument = id_of(argument);
    // SAFETY: the sends have the types that the headers declare. The header says that the method
    // takes an object or nothing, so the buffer is of its argument's type.
    unsafe {
        let made: Strong<NSInvocation> =
            send!(NSInvocation::class(), "invocationWithMethodSignature:", signature)?;
        let () = send!(&made, "setTarget:", target)?;
        let () = send!(&made, "setSelector:", selector)?;
        if let 3usize.. = send!(signature, "numberOfArguments")? {
            let () = send!(&made, "setArgument:atIndex:", &raw const argument, 2isize)?;
        }
        Ok(made)
    }
}

/// An object as it is, and anything else in an `NSValue`. `None` if the method returns `void`.
#[allow(unsafe_code)]
fn result_of(invocation: &NSInvocation) -> Result<Option<Option<Owned>>> {
    // SAFETY: the sends have the types that the headers declare, and the buffer is of the result's
    // size. The invocation retains an object that it returns, and its signature owns the encoding.
    unsafe {
        let signature: Owned = send!(invocation, "methodSignature")?;
        let encoding = CStr::from_ptr(send!(&signature, "methodReturnType")?);
        let mut bytes = alloc::vec![0u8; send!(&signature, "methodReturnLength")?];
        if bytes.is_empty() {
            return Ok(None);
        }
        let () = send!(invocation, "getReturnValue:", bytes.as_mut_ptr())?;
        Ok(Some(match Type::of(encoding.to_bytes()) {
            Some(Type::Object(_) | Type::Block(_)) => {
                keep(bytes.as_ptr().cast::<Id>().read_unaligned())
            }
            _ => Some(value(encoding, &bytes)?),
        }))
    }
}
