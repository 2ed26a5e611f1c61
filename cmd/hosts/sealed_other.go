//go:build !linux

package main

import "errors"

var errNotLinux = errors.New("the hosts are kept off the network with Linux's namespaces, so this runs only on Linux")

func runSealed(options) error { return errNotLinux }

func seal(options) error { return errNotLinux }
