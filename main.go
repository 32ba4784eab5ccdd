// Command terraform-provider-envai is the Terraform and OpenTofu provider for Envai Teams.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"runtime"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-envai/internal/provider"
)

// version is set by the release build.
var version = "dev"

// ballast is never touched, so it takes no memory, but it keeps the collector
// from running every few megabytes: the framework makes much short-lived
// garbage over a tiny heap. Unlike a higher GOGC, it does not multiply a large heap.
var ballast = make([]byte, 24<<20)

func main() {
	debug := flag.Bool("debug", false, "run on its own, for a debugger to attach to")
	flag.Parse()
	if err := serve(*debug); err != nil {
		log.Fatal(err)
	}
	runtime.KeepAlive(ballast)
}

func serve(debug bool) error {
	envai := provider.New(version)
	server := envai.Server
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_PROVIDER")+os.Getenv("TF_LOG_SDK") == "" && !debug {
		// Left alone, the plugin libraries write a trace of every call, which
		// Terraform parses and throws away. That is much of a large plan's time.
		_ = os.Setenv("TF_LOG_SDK", "off") // failing only costs that time
		server = envai.QuietServer
	}
	if debug {
		defer envai.Close(context.Background())
		return tf6server.Serve(provider.Address, server, tf6server.WithManagedDebug())
	}
	envai.Serve(server)
	return nil
}
