//! Blocks: calling them, and making them from closures.

use core::marker::PhantomData;
use core::ops::Deref;

use bytemuck::ZeroableInOption;

use super::calling::encoding::Encoding;
use super::calling::incoming::{self, Plain, Return};
use super::calling::outgoing;
use super::calling::registers::{Registers, assert_fit};
use super::calling::value::{Arguments, Value};
use super::class::null;
use super::exception::{Result, or_terminate};
use super::object::{Id, Object};
use super::strong::Strong;
use crate::block::{self, BlockRef, Descriptor, HAS_HELPERS, ON_HEAP};
use crate::class::class_object::Class;
use crate::class::id::Obj;
use crate::class::metadata::{EmittedClass, Imp};
use crate::platform::memory::allocate_or_stop;

/// A borrowed block that takes the tuple `A` and returns `R`. It may be on its maker's stack, so
/// keeping it takes a [`copy`](Self::copy).
#[repr(C)]
pub struct Block<A, R = ()>(Object, PhantomData<fn() -> (A, R)>);

impl<A: Arguments, R: Value> Block<A, R> {
    /// Calls it.
    #[inline(always)]
    pub fn call(&self, arguments: A::Lent<'_>) -> Result<R::Owned> {
        const { assert_fit::<A>(7) };
        let invoke = self.block().invoke().as_ptr();
        // SAFETY: the block's type gives its signature, and its function takes the block first.
        unsafe { outgoing::function::<_, R>(invoke, Some(self.0.as_ptr()), arguments) }
    }

    /// A block that can be kept.
    #[doc(alias("Block_copy", "objc_retainBlock"))]
    pub fn copy(&self) -> HeapBlock<A::Lent<'static>, R::Lent<'static>> {
        let copy = or_terminate(block::copy(Some(self.block())));
        // SAFETY: the copy has the same signature, and comes with a count.
        HeapBlock(unsafe { Strong::own(copy.bits() as Id) }, PhantomData)
    }

    #[inline(always)]
    fn block(&self) -> BlockRef {
        // SAFETY: it is a block, and a reference is never nil.
        unsafe { BlockRef::new(self.0.id()).unwrap_unchecked() }
    }
}

impl Block<()> {
    /// As [`call`](Self::call), and cheaper for a caller that makes no other call.
    #[inline(always)]
    pub fn call_once(&self) -> Result<()> {
        // SAFETY: the block's function takes only the block.
        unsafe { super::ffi::catching_once(self.block().invoke().as_ptr(), self.0.as_ptr().cast()) }
    }
}

/// One count of a block that outlives its maker's frame. It derefs to a [`Block`].
///
/// ```
/// # use bare_objc_runtime::*; bare_objc_kernel::entry!(main); fn main() -> Result<()> {
/// let step = 10;
/// let add = HeapBlock::<(i32, i32), i32>::new(move |(a, b)| a + b + step);
/// assert_eq!(add.call((1, 2))?, 13);
/// # Ok(()) }
/// ```
#[doc(alias = "RcBlock")]
#[repr(transparent)]
pub struct HeapBlock<A, R = ()>(Strong<Object>, PhantomData<fn() -> (A, R)>);

// SAFETY: it is transparent over a `Strong`.
unsafe impl<A, R> ZeroableInOption for HeapBlock<A, R> {}

#[repr(C)]
struct Closure<F> {
    header: block::Block,
    function: F,
}

impl<F> Closure<F> {
    /// A block on the heap is never copied again, so only the second helper is ever called.
    const DESCRIPTOR: &Descriptor = &Descriptor {
        reserved: 0,
        size: size_of::<Self>(),
        copy: Imp::new(Self::dispose as *const ()),
        dispose: Imp::new(Self::dispose as *const ()),
    };

    unsafe extern "C" fn dispose(block: *mut Self) {
        // SAFETY: the block's last owner has released it.
        unsafe { (&raw mut (*block).function).drop_in_place() }
    }
}

impl<A: Arguments, R: Value> HeapBlock<A, R> {
    /// A block that runs a closure, which takes its arguments as a tuple and may raise.
    pub fn new<O, F>(function: F) -> Self
    where
        O: Return<Value = R> + 'static,
        F: for<'a> Fn(A::Lent<'a>) -> O + 'static,
    {
        unsafe extern "C" {
            static _NSConcreteMallocBlock: EmittedClass;
        }
        const { assert_fit::<A>(incoming::INTEGERS - 1) };
        const { assert!(align_of::<F>() <= 16, "a block cannot hold a value aligned to more than 16") };
        // SAFETY: a block's function gets the block, and then what its type says.
        let invoke = incoming::entry::<Plain, false, O, _>(|mut registers: Registers| unsafe {
            let block = registers.next::<Id>().cast::<Closure<F>>();
            A::unpack(registers, &(*block).function)
        });
        let flags = if core::mem::needs_drop::<F>() { ON_HEAP | HAS_HELPERS } else { ON_HEAP };
        let header = block::Block {
            isa: 0,
            flags,
            reserved: 0,
            invoke,
            descriptor: Closure::<F>::DESCRIPTOR,
        };
        let memory = allocate_or_stop::<Closure<F>>(size_of::<Closure<F>>());
        // SAFETY: the memory is new, and becomes a heap block with one count.
        unsafe {
            memory.write(Closure { header, function });
            Obj::install(memory.cast(), Class::from_emitted(&_NSConcreteMallocBlock).fresh_isa());
            inspect!(block_made(memory.cast()));
            Self(Strong::own(memory.as_ptr() as Id), PhantomData)
        }
    }

    /// The block as the object that it also is.
    pub fn as_object(&self) -> &Object {
        &self.0
    }
}

impl<A, R> Deref for HeapBlock<A, R> {
    type Target = Block<A, R>;

    #[inline(always)]
    fn deref(&self) -> &Block<A, R> {
        // SAFETY: it is such a block, and the count keeps it alive.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

impl<A, R> Clone for HeapBlock<A, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// Implements [`Value`] for a form of reference to a block.
macro_rules! block_value {
    ($type:ty, lent as $lent:ty, $borrow:expr) => {
        // SAFETY: the raw form is the block's address, and the encoding has its signature.
        unsafe impl<A: Arguments, R: Value> Value for $type {
            type Raw = Id;
            type Lent<'a> = $lent;
            type Owned = HeapBlock<A::Lent<'static>, R::Lent<'static>>;
            const ENCODING: Encoding = Encoding::block(&R::ENCODING, A::ENCODINGS);
            const IS_COUNTED: bool = true;
            const KEEPS_ALIVE: bool = true;

            #[inline(always)]
            fn lend(&self) -> Id {
                self.0.as_ptr()
            }

            #[inline(always)]
            fn give(self) -> Id {
                Strong::into_raw(self.copy().0)
            }

            #[inline(always)]
            unsafe fn borrow(raw: &Id) -> Self::Lent<'_> {
                // SAFETY: `raw` is nil, or a block of this type that lasts while it is borrowed.
                let block = unsafe { raw.cast::<Block<_, _>>().as_ref() };
                $borrow(block.unwrap_or_else(|| null("block")))
            }

            #[inline(always)]
            unsafe fn take(raw: Id) -> Self::Owned {
                // SAFETY: `raw` is nil, or a block of this type that comes with a count.
                let block = unsafe { Strong::from_raw(raw) };
                HeapBlock(block.unwrap_or_else(|| null("block")), PhantomData)
            }
        }
    };
}

block_value!(&Block<A, R>, lent as &'a Block<A::Lent<'a>, R::Lent<'a>>, core::convert::identity);
block_value!(HeapBlock<A, R>, lent as HeapBlock<A::Lent<'a>, R::Lent<'a>>, |block: &Block<A, R>| {
    HeapBlock(block.copy().0, PhantomData)
});
