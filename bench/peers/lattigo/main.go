// Lattigo's Gaussian sampler as a worker: see bench/src/worker.rs for the protocol.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/utils/sampling"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	const degree = 4096
	// One modulus, so that each sample is stored once.
	r := must(ring.NewRing(degree, []uint64{0x1fffffffffe00001}))
	poly := r.NewPoly()
	// Either generator may be the faster, so each width is entered with both.
	prngs := []sampling.PRNG{must(sampling.NewPRNG()), must(sampling.NewKeyedPRNG(make([]byte, 32)))}
	names := []string{"3.2", "215", "19600", "2^40", "2^80"}
	var samplers []*ring.GaussianSampler
	for i, sigma := range []float64{3.2, 215, 19600, 1 << 40, 1 << 80} {
		law := ring.DiscreteGaussian{Sigma: sigma, Bound: 6 * sigma}
		for _, prng := range prngs {
			samplers = append(samplers, ring.NewGaussianSampler(prng, r, law, false))
			fmt.Printf("Lattigo\t%s\n", names[i])
		}
	}
	fmt.Println()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		sampler := samplers[must(strconv.Atoi(lines.Text()))]
		sampler.Read(poly)
		start := time.Now()
		sampler.Read(poly)
		fmt.Println(float64(time.Since(start).Nanoseconds()) / degree)
	}
}
