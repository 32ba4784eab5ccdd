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

// ballast makes the garbage collector run less often. The framework allocates many short-lived
// values on a small heap, which would start a collection every few megabytes. The ballast is never
// written, so it uses no physical memory. Unlike a higher GOGC, it does not multiply a large heap.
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
		// By default the plugin libraries write a trace of every call, which Terraform parses and
		// discards. That takes much of a large plan's time.
		_ = os.Setenv("TF_LOG_SDK", "off") // if this fails, the run is only slower
		server = envai.QuietServer
	}
	if debug {
		defer envai.Close(context.Background())
		return tf6server.Serve(provider.Address, server, tf6server.WithManagedDebug())
	}
	envai.Serve(server)
	return nil
}
