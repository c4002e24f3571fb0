//! Pins and device memory, from Rust.

#[embedded_test::tests]
mod tests {
    use bare_objc_kernel::board::{self, Error, Mode, NoSuchPin, Pin};
    use bare_objc_kernel::machine;

    #[test]
    fn an_output_reads_back_its_level_where_the_board_has_pins() {
        assert_eq!(Pin::new(58, Mode::Input).err(), Some(NoSuchPin(58)));
        let pin = Pin::new(17, Mode::Output);
        assert_eq!(pin.is_ok(), machine::board().gpio.is_some());
        let Ok(pin) = pin else { return };
        for level in [true, false] {
            pin.write(level);
            assert_eq!(pin.read(), level);
        }
    }

    #[test]
    fn a_bus_and_the_program_cannot_both_have_a_pin() {
        if machine::board().peripherals.spi.is_none() {
            return assert_eq!(board::I2c::new(100_000).err(), Some(Error::Absent("I²C")));
        }
        Pin::new(3, Mode::Input).unwrap();
        assert_eq!(board::I2c::new(100_000).err(), Some(Error::PinInUse(3, "the program")));
        assert_eq!(Pin::new(15, Mode::Output).err(), Some(Error::PinInUse(15, "the console")));
    }

    #[test]
    fn random_bytes_differ_where_the_board_makes_them() {
        let mut draws = [[0; 15]; 2];
        let is_made = draws.iter_mut().all(|draw| board::random(draw).is_ok());
        assert_eq!(
            [is_made, draws[0] != draws[1]],
            [machine::board().peripherals.random.is_some(); 2]
        );
    }

    #[test]
    fn a_device_can_be_mapped_and_ram_cannot() {
        const CONTROL: u64 = 0x30;
        let register = board::map_device(machine::board().uart.base + CONTROL, 4).unwrap();
        // SAFETY: reading a PL011's control register has no effect.
        assert_eq!(unsafe { register.cast::<u32>().read_volatile() }, 0x301);
        let ram = machine::board().memory.iter().next().unwrap();
        assert_eq!(board::map_device(ram.end - 1, 8), None);
    }
}
