package storetest

import "syscall"

func attributes() *syscall.SysProcAttr { return nil }
