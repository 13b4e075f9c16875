// Threads, locks, the library's own pool and timers, and tasks.
using System.Collections.Concurrent;
using System.Threading.Channels;

int total = 0;
var gate = new Lock();
var threads = Enumerable.Range(0, 3).Select(_ => new Thread(() => {
    for (int i = 0; i < 500; i++)
        lock (gate)
            total++;
})).ToList();
Console.WriteLine(threads[0].ThreadState);
threads.ForEach(t => t.Start());
threads.ForEach(t => t.Join());
Console.WriteLine($"{total} {threads[0].ThreadState}");

var sleeper = new Thread(() => {
    try {
        Thread.Sleep(Timeout.Infinite);
    } catch (ThreadInterruptedException e) {
        Console.WriteLine(e.Message);
    }
});
sleeper.Start();
sleeper.Interrupt();
sleeper.Join();

using var ready = new AutoResetEvent(false);
using var mutex = new Mutex(true);
mutex.ReleaseMutex();
ThreadPool.QueueUserWorkItem(_ => ready.Set());
Console.WriteLine(ready.WaitOne() + " " + ready.WaitOne(1));

var squares = new ConcurrentDictionary<int, int>();
Parallel.For(0, 50, i => squares[i] = i * i);
Console.WriteLine(squares.Values.Sum() + " " + (await Task.WhenAll(Later(3), Later(1))).Sum());

var channel = Channel.CreateBounded<int>(2);
_ = Task.Run(async () => {
    for (int i = 0; i < 6; i++)
        await channel.Writer.WriteAsync(i);
    channel.Writer.Complete();
});
await foreach (int item in channel.Reader.ReadAllAsync())
    Console.Write(item);

try {
    await Task.Delay(Timeout.Infinite, new CancellationTokenSource(5).Token);
} catch (OperationCanceledException e) {
    Console.WriteLine(" " + e.Message);
}

static async Task<int> Later(int value) {
    await Task.Delay(value);
    return value;
}
