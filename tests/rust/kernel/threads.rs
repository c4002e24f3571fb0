//! Threads and interrupt handlers, from Rust.

#[embedded_test::tests]
mod tests {
    use alloc::sync::Arc;
    use alloc::vec::Vec;
    use core::arch::asm;
    use core::cell::Cell;
    use core::sync::atomic::Ordering::SeqCst;
    use core::sync::atomic::{AtomicBool, AtomicU32};
    use core::time::Duration;

    use bare_objc_kernel::arch::{clock, cpu};
    use bare_objc_kernel::io::{self, Stream};
    use bare_objc_kernel::lock::{Condition, Mutex};
    use bare_objc_kernel::mmu::{self, Kind};
    use bare_objc_kernel::sync::SpinLock;
    use bare_objc_kernel::{interrupts, machine, thread, time};

    fn timer_is_on() -> bool {
        let control: u64;
        // SAFETY: a register read.
        unsafe { asm!("mrs {}, cntv_ctl_el0", out(reg) control) };
        control & 1 != 0
    }

    #[test]
    fn sleepers_never_wake_early() {
        let threads = [30, 10, 20].map(|milliseconds| {
            thread::spawn(move || {
                let (start, pause) = (time::uptime(), Duration::from_millis(milliseconds));
                thread::sleep(pause);
                assert!(time::uptime() - start >= pause);
                milliseconds
            })
        });
        assert_eq!(threads.map(|thread| thread.unwrap().join()), [30, 10, 20]);
    }

    #[test]
    fn the_timer_ticks_only_while_threads_compete() {
        static STOP: AtomicBool = AtomicBool::new(false);
        let spin = || {
            while !STOP.load(SeqCst) {
                cpu::relax();
            }
        };
        assert!(!timer_is_on());
        let rivals: Vec<_> =
            machine::board().cores.iter().map(|_| thread::spawn(spin).unwrap()).collect();
        while !timer_is_on() {}
        STOP.store(true, SeqCst);
        rivals.into_iter().for_each(thread::JoinHandle::join);
        thread::yield_now();
        assert!(!timer_is_on());
    }

    #[test]
    fn an_interrupt_leaves_every_register_as_it_was() {
        static FIRED: AtomicU32 = AtomicU32::new(0);
        interrupts::every(Duration::from_millis(1), || {
            // SAFETY: the clobbers are declared.
            unsafe {
                asm!(
                    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                    "movi v\\n\\().2d, #0",
                    ".endr",
                    "msr fpsr, xzr",
                    clobber_abi("C"),
                );
            }
            FIRED.fetch_add(1, SeqCst);
        })
        .unwrap();
        let (sum, status): (u64, u64);
        // SAFETY: the clobbers are declared.
        unsafe {
            asm!(
                "mov x0, #0x1f",
                "msr fpsr, x0",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "mov x0, #\\n + 1",
                "dup v\\n\\().2d, x0",
                ".endr",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,30",
                "mov x\\n, #\\n + 1",
                ".endr",
                "2: ldar w21, [x20]",
                "cmp w21, #5",
                "b.lo 2b",
                ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,30",
                "add x0, x0, x\\n",
                ".endr",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "mov x1, v\\n\\().d[1]",
                "add x0, x0, x1",
                ".endr",
                "mrs x1, fpsr",
                in("x20") FIRED.as_ptr(),
                out("x21") _,
                out("x0") sum,
                out("x1") status,
                clobber_abi("C"),
            );
        }
        assert_eq!((sum, status), ((1..=19).chain([31]).chain(1..=32).sum(), 0x1f));
    }

    #[test]
    fn a_device_line_reaches_its_handler_which_wakes_a_thread() {
        const DATA: usize = 0x00;
        const MASK: usize = 0x38;
        const TRANSMITTED: u32 = 1 << 5;
        static RAISED: AtomicU32 = AtomicU32::new(0);
        let uart = machine::board().uart;
        // SAFETY: the UART is a device.
        let base =
            unsafe { mmu::map_physical(uart.base, 0x40, Kind::Device) }.unwrap().addr().get();
        // SAFETY: these are its registers.
        let write = move |offset: usize, value| unsafe {
            ((base + offset) as *mut u32).write_volatile(value)
        };
        let handler = interrupts::on_line(uart.line.unwrap(), move || {
            assert_eq!(thread::current(), None);
            write(MASK, 0);
            RAISED.fetch_add(1, SeqCst);
            thread::wake(&RAISED, 1);
        });
        for round in 0..3 {
            // A board's UART interrupts only as its FIFO drains from more than half full.
            (0..32).for_each(|_| write(DATA, b'\r'.into()));
            write(MASK, TRANSMITTED);
            while RAISED.load(SeqCst) == round {
                thread::wait(&RAISED, round, clock::NEVER);
            }
        }
        assert!(interrupts::detach(handler.unwrap()));
        assert_eq!(RAISED.load(SeqCst), 3);
    }

    #[test]
    fn detaching_from_another_core_waits_for_the_handler_and_drops_it() {
        static IS_RUNNING: AtomicBool = AtomicBool::new(false);
        let token = Arc::new(SpinLock::new(0));
        let count = Arc::clone(&token);
        let slow = move || {
            IS_RUNNING.store(true, SeqCst);
            clock::delay(Duration::from_millis(20));
            count.with(|count| *count += 1);
        };
        let handler = interrupts::every(Duration::from_millis(5), slow).unwrap();
        let detach = move || {
            while !IS_RUNNING.load(SeqCst) {
                cpu::relax();
            }
            assert!(interrupts::detach(handler));
            assert_eq!(Arc::strong_count(&token), 1);
            token.with(|count| *count)
        };
        assert!(thread::spawn(detach).unwrap().join() >= 1);
    }

    #[test]
    fn cores_and_a_handler_log_at_once() {
        // The logger panics if a frame starts inside another.
        interrupts::every(Duration::from_micros(500), || defmt::println!("handler")).unwrap();
        let log = || {
            (0..50).map(|line| defmt::println!("line {=u32} of {=str}", line, "a thread")).count()
        };
        let threads = [log; 4].map(|log| thread::spawn(log).unwrap());
        assert_eq!(threads.map(thread::JoinHandle::join), [50; 4]);
    }

    #[test]
    fn a_thread_that_blocks_while_it_prints_lets_the_others_print() {
        let print = || io::with(Stream::Out, |_| thread::sleep(Duration::from_millis(1)));
        let printers = [(); 8].map(|()| thread::spawn(move || (0..20).map(|_| print()).count()));
        let lines = io::with(Stream::Out, |_| printers.map(|printer| printer.unwrap().join()));
        assert_eq!(lines, [20; 8]);
    }

    #[test]
    fn a_mutex_lets_one_thread_in_at_a_time() {
        static TOTAL: Mutex<u32> = Mutex::new(0);
        let add = || {
            for round in 0..2000 {
                let mut total = TOTAL.lock();
                let seen = *total;
                if round % 100 == 0 {
                    thread::yield_now();
                }
                *total = seen + 1;
            }
        };
        [add; 6]
            .map(|add| thread::spawn(add).unwrap())
            .into_iter()
            .for_each(thread::JoinHandle::join);
        assert_eq!(*TOTAL.lock(), 12_000);
    }

    #[test]
    fn threads_take_turns_through_a_condition() {
        static ORDER: Mutex<Vec<usize>> = Mutex::new(Vec::new());
        static CHANGED: Condition = Condition::new();
        let take_turn = |turn| {
            let mut order = ORDER.lock();
            CHANGED.wait_while(&mut order, |order| order.len() < turn);
            order.push(turn);
            CHANGED.broadcast();
        };
        let threads = [3, 1, 2, 0].map(|turn| thread::spawn(move || take_turn(turn)).unwrap());
        threads.into_iter().for_each(thread::JoinHandle::join);
        assert_eq!(*ORDER.lock(), [0, 1, 2, 3]);
    }

    #[test]
    fn processor_time_leaves_out_sleep_and_outlasts_a_thread() {
        const PAUSE: Duration = Duration::from_millis(50);
        let worker = thread::spawn(|| {
            let start = time::uptime();
            clock::delay(PAUSE);
            thread::sleep(20 * PAUSE);
            (thread::processor_time(), time::uptime() - start)
        });
        let (used, elapsed) = worker.unwrap().join();
        assert!(PAUSE <= used && used < elapsed - 10 * PAUSE);
        assert!(thread::total_processor_time() >= used);
    }

    #[test]
    fn a_last_resort_may_end_a_deadlock() {
        static IS_OVER: AtomicU32 = AtomicU32::new(0);
        let rescue = || {
            IS_OVER.store(1, SeqCst);
            thread::wake(&IS_OVER, 1);
        };
        // SAFETY: it only stores and wakes.
        unsafe { thread::before_deadlock(Some(rescue)) };
        thread::spawn(|| thread::wait(&IS_OVER, 0, clock::NEVER)).unwrap().join();
        assert_eq!(IS_OVER.load(SeqCst), 1);
    }

    #[test]
    fn a_critical_section_nests_and_keeps_out_other_cores_and_handlers() {
        static TOTAL: critical_section::Mutex<Cell<u32>> =
            critical_section::Mutex::new(Cell::new(0));
        static CALLS: AtomicU32 = AtomicU32::new(0);
        fn add() {
            critical_section::with(|section| {
                let seen = critical_section::with(|inner| TOTAL.borrow(inner).get());
                CALLS.fetch_add(1, SeqCst);
                TOTAL.borrow(section).set(seen + 1);
            });
            assert!(thread::current().is_none() || !cpu::interrupts_masked());
        }
        let handler = interrupts::every(Duration::from_micros(200), add).unwrap();
        let threads = [(); 3].map(|()| thread::spawn(|| (0..5000).for_each(|_| add())).unwrap());
        threads.into_iter().for_each(thread::JoinHandle::join);
        interrupts::detach(handler);
        assert_eq!(
            critical_section::with(|section| TOTAL.borrow(section).get()),
            CALLS.load(SeqCst)
        );
    }

    #[test]
    #[should_panic]
    fn a_panic_on_any_thread_stops_the_program() {
        thread::spawn(|| panic!("on purpose")).unwrap().join()
    }
}
