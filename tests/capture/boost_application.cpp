// An application of Boost.Compute, which writes its kernels as it runs and launches some with clEnqueueTask.
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() try {
    namespace compute = boost::compute;
    compute::command_queue queue = compute::system::default_queue();
    std::vector<int> descending(1000);
    std::iota(descending.rbegin(), descending.rend(), 1);
    compute::vector<int> values(descending.begin(), descending.end(), queue);
    compute::sort(values.begin(), values.end(), queue);
    int sum = 0;
    compute::reduce(values.begin(), values.begin() + 100, &sum, queue);
    std::cout << sum << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
