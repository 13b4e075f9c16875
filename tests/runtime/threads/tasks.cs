// The thread pool, and all that stands on it.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Tasks
{
    delegate long Divider(int dividend, ref int divisor, out string note);

    static readonly AsyncLocal<string> flowing = new AsyncLocal<string>();

    static void Say(object text) { Console.WriteLine(text); }

    static void Pool()
    {
        // Each item blocks until all have started, so the pool must grow.
        var started = new CountdownEvent(6);
        var done = new CountdownEvent(6);
        bool onPool = true;
        for (int i = 0; i < 6; i++)
            ThreadPool.QueueUserWorkItem(_ => {
                if (!Thread.CurrentThread.IsThreadPoolThread || !Thread.CurrentThread.IsBackground) onPool = false;
                started.Signal();
                started.Wait();
                done.Signal();
            });
        done.Wait();
        Say(onPool + " " + Thread.CurrentThread.IsThreadPoolThread);

        var signal = new AutoResetEvent(false);
        var answer = new AutoResetEvent(false);
        ThreadPool.RegisterWaitForSingleObject(signal, (state, late) => { Say(state + " " + late); answer.Set(); },
                                               "signalled", -1, true);
        WaitHandle.SignalAndWait(signal, answer);

        int ticks = 0;
        using (new Timer(_ => { if (Interlocked.Increment(ref ticks) == 3) answer.Set(); }, null, 5, 10))
            Say(answer.WaitOne());
    }

    static async Task<int> SquareLater(int n)
    {
        await Task.Delay(10 - n);
        await Task.Yield();
        if (n < 0) throw new ArgumentException("negative");
        return n * n;
    }

    static async Task Awaits()
    {
        flowing.Value = "flowed";
        Say(string.Join(",", await Task.WhenAll(Enumerable.Range(1, 4).Select(SquareLater))));
        try { await SquareLater(-1); }
        catch (ArgumentException e) { Say(e.Message); }
        Say(await Task.Run(() => flowing.Value));
        var never = new TaskCompletionSource<int>();
        Say(await Task.WhenAny(never.Task, Task.Delay(5)) == never.Task);
        var source = new CancellationTokenSource(5);
        try { await Task.Delay(-1, source.Token); }
        catch (OperationCanceledException e) { Say(e.GetType().Name); }
        Say(await Task.Factory.StartNew(() => 20, TaskCreationOptions.LongRunning).ContinueWith(t => t.Result + 1));
    }

    static void Loops()
    {
        long sum = 0;
        Parallel.For(0, 200, i => Interlocked.Add(ref sum, i));
        Parallel.ForEach(new[] { "a", "bc" }, text => Interlocked.Add(ref sum, text.Length));
        Say(sum + " " + Enumerable.Range(0, 50).AsParallel().Where(i => i % 2 == 0).Sum());
        try { Parallel.Invoke(() => { }, () => { throw new FormatException(); }); }
        catch (AggregateException e) { Say(e.InnerException.GetType().Name); }
    }

    static void Delegates()
    {
        Divider divide = (int dividend, ref int by, out string note) => { note = "divided"; return dividend / by++; };
        var called = new ManualResetEvent(false);
        int divisor = 4;
        string said;
        IAsyncResult call = divide.BeginInvoke(42, ref divisor, out said, c => { Say(c.AsyncState); called.Set(); }, "state");
        called.WaitOne();
        Say(divide.EndInvoke(ref divisor, out said, call) + " " + divisor + " " + said + " " + call.IsCompleted);
        try { divide.EndInvoke(ref divisor, out said, call); }
        catch (InvalidOperationException) { Say("only once"); }
        Action first = () => { }, second = () => Thread.CurrentThread.Abort();
        call = second.BeginInvoke(null, null);
        try { first.EndInvoke(call); }
        catch (InvalidOperationException) { Say("another delegate's"); }
        try { second.EndInvoke(call); }
        catch (ThreadAbortException) { Say("aborted"); }
        divisor = 0;
        try { divide.EndInvoke(ref divisor, out said, divide.BeginInvoke(1, ref divisor, out said, null, null)); }
        catch (DivideByZeroException) { Say("passed on"); }
    }

    static void Main()
    {
        Pool();
        Awaits().Wait();
        Loops();
        Delegates();
    }
}
