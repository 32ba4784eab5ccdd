//go:build unix

package postgres

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// nobody runs PostgreSQL when the caller is root, whom it refuses.
const nobody = 65534

// unprivileged returns the user to run as, and an installation that this user can read. It turns
// to the system's if the chosen one is in a private directory, such as a checkout under /root.
func unprivileged(chosen, home string) (bin string, user *syscall.SysProcAttr, err error) {
	if os.Geteuid() != 0 {
		return chosen, nil, nil
	}
	user = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	system, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // the pattern is valid
	for _, bin := range append([]string{chosen}, system...) {
		if isOpenToAll(filepath.Join(bin, "initdb")) {
			return bin, user, os.Chown(home, nobody, nobody)
		}
	}
	return "", nil, fmt.Errorf("PostgreSQL will not run as root, and no other user can reach %s: "+
		"run as another user, move the checkout, or choose another initdb", chosen)
}

func isOpenToAll(path string) bool {
	info, err := os.Stat(path)
	parent := filepath.Dir(path)
	return err == nil && info.Mode()&0o001 != 0 && (parent == path || isOpenToAll(parent))
}
