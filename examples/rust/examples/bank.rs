//! Classes, overrides, exceptions, blocks and weak references, with no `unsafe`.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use bare_objc_kernel::println;
use bare_objc_runtime::{Block, Exception, HeapBlock, NSObject, Result, Weak, class};

class! {
    /// What a withdrawal throws. It holds the amount that was missing.
    struct Shortfall: NSObject {
        ivars: u64,
    }
}

#[derive(Default)]
struct Books {
    balance: Cell<u64>,
    observers: RefCell<Vec<HeapBlock<(u64,)>>>,
}

class! {
    struct Account: NSObject {
        ivars: Books = Books::default(),
    }
    impl {
        "initWithBalance:" => init with_balance(&self, balance: u64) {
            self.ivars().balance.set(balance);
        }

        "observe:" => fn observe(&self, observer: &Block<(u64,)>) {
            self.ivars().observers.borrow_mut().push(observer.copy());
        }

        "withdraw:" => fn withdraw(&self, amount: u64) -> Result<u64> {
            let Books { balance, observers } = self.ivars();
            if amount > balance.get() {
                let shortfall = Shortfall::with_ivars(amount - balance.get())?;
                return Err(Exception::new(&shortfall));
            }
            balance.set(balance.get() - amount);
            observers.borrow().iter().try_for_each(|observer| observer.call((amount,)))?;
            Ok(balance.get())
        }
    }
}

class! {
    /// Charges 2 for each withdrawal.
    struct CostlyAccount: Account {}
    impl {
        "initWithBalance:" => init with_balance(&self, balance: u64) -> Result<()> {
            self.inherited(balance).map(drop)
        }

        "withdraw:" => fn withdraw(&self, amount: u64) -> Result<u64> {
            self.inherited(amount + 2)
        }
    }
}

bare_objc_kernel::entry!(main);

fn main() -> Result<()> {
    let account = CostlyAccount::with_balance(100)?.upcast();
    // A strong reference here would be a cycle: the account owns the block.
    let weak = Weak::new(&*account);
    let seen_by_block = weak.clone();
    account.observe(&HeapBlock::<(u64,)>::new(move |(amount,)| {
        if let Some(account) = seen_by_block.load() {
            println!("{amount} left a {}", account.class());
        }
    }))?;

    assert_eq!(account.withdraw(30)?, 68);
    let refusal = account.withdraw(70).expect_err("the fee makes it too much");
    let shortfall = refusal.object().and_then(|object| object.downcast::<Shortfall>());
    assert_eq!(shortfall.map(Shortfall::ivars), Some(&4));
    println!("{refusal}");

    drop(account);
    assert_eq!(weak.load(), None);
    Ok(())
}
