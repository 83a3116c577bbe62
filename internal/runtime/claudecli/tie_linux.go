package claudecli

import (
	"os/exec"
	"syscall"
)

// tieToParent has the kernel kill the child when speca dies, however it dies.
func tieToParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
