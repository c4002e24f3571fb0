//! The system that this command runs on, as far as installing and finding tools goes.

use std::fs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Debian,
    Fedora,
    Arch,
    Mac,
    Other,
}

/// A tool's package on Debian, Fedora, Arch and Homebrew.
pub type Packages = [&'static str; 4];

impl Host {
    pub fn current() -> Self {
        if cfg!(target_os = "macos") {
            return Self::Mac;
        }
        Self::described_by(&fs::read_to_string("/etc/os-release").unwrap_or_default())
    }

    fn described_by(os_release: &str) -> Self {
        let lines = os_release.lines().filter_map(|line| line.split_once('='));
        let ids = lines.filter(|(key, _)| ["ID", "ID_LIKE"].contains(key));
        let family = |id| match id {
            "debian" | "ubuntu" => Some(Self::Debian),
            "fedora" => Some(Self::Fedora),
            "arch" => Some(Self::Arch),
            _ => None,
        };
        ids.flat_map(|(_, ids)| ids.split(['"', '\'', ' '])).find_map(family).unwrap_or(Self::Other)
    }

    /// What to type to install a tool.
    pub fn install_line(self, [debian, fedora, arch, homebrew]: Packages) -> String {
        match self {
            Self::Debian => format!("sudo apt install {debian}"),
            Self::Fedora => format!("sudo dnf install {fedora}"),
            Self::Arch => format!("sudo pacman -S {arch}"),
            Self::Mac => format!("brew install {homebrew}"),
            Self::Other => format!("Debian's package is {debian}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_gets_its_own_line() {
        for (os_release, line) in [
            (
                "NAME=\"Linux Mint\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"\n",
                "sudo apt install d",
            ),
            ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n", "sudo dnf install f"),
            ("ID=manjaro\nID_LIKE=arch\n", "sudo pacman -S a"),
            ("ID=nixos\nVARIANT_ID=arch\n", "Debian's package is d"),
        ] {
            assert_eq!(Host::described_by(os_release).install_line(["d", "f", "a", "h"]), line);
        }
    }
}
