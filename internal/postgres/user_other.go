//go:build !unix

package postgres

import "syscall"

// unprivileged keeps the current user, because only Unix has root.
func unprivileged(chosen, _ string) (bin string, user *syscall.SysProcAttr, err error) {
	return chosen, nil, nil
}
