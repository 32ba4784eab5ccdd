package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// rootFiles make the rendered files a root module.
var rootFiles = map[string]string{
	".gitignore": ".terraform/\n*.tfstate\n*.tfstate.*\n",
	"versions.tf": `terraform {
  required_version = ">= 1.8"

  required_providers {
    envai = {
      source = "terraform.local/envai/envai"
    }
  }
}
`,
}

// CheckDir accepts a directory that is empty or does not exist.
func CheckDir(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; export into a new directory, or add objects to a module with `envai-tf pull --unmanaged`", dir)
	}
	return err
}

// Write saves the module as a new root module in dir. If that fails, it removes all that it made.
func Write(ctx context.Context, dir string, module Module) (err error) {
	if err := CheckDir(dir); err != nil {
		return err
	}
	var made []string
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(made) {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}()

	files := maps.Clone(module.Files)
	maps.Copy(files, rootFiles)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		local, err := filepath.Localize(name) // refuses a name that would lead out of dir
		if err != nil {
			return fmt.Errorf("%q cannot be a file here: %w", name, err)
		}
		if err := errors.Join(ctx.Err(), createFile(filepath.Join(dir, local), files[name], &made)); err != nil {
			return err
		}
	}
	return nil
}

// createFile never overwrites. It adds each file and directory that it creates to made.
func createFile(path, text string, made *[]string) error {
	if err := createDir(filepath.Dir(path), made); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*made = append(*made, path)
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func createDir(dir string, made *[]string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := createDir(filepath.Dir(dir), made); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	*made = append(*made, dir)
	return nil
}
