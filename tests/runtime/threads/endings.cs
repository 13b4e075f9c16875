// The ways in which a program with threads can end. The first argument picks one.
using System;
using System.Threading;
using System.Threading.Tasks;

class Fork { }
class Knife { }
class Farewell { ~Farewell() { Console.WriteLine("finalized"); } }
class Clumsy { ~Clumsy() { Endings.Fail(); } }

class Endings
{
    static Farewell farewell;

    static bool Filter() { Console.WriteLine("filter"); return false; }

    public static void Fail()
    {
        try
        {
            try { throw new InvalidOperationException("gutter ball"); }
            finally { Console.WriteLine("finally"); }
        }
        catch (Exception) when (Filter()) { }
    }

    static void Take(object first, object second)
    {
        lock (first)
        {
            Thread.Sleep(10);
            lock (second) { }
        }
    }

    static Thread Start(string name, ThreadStart body)
    {
        var thread = new Thread(body) { Name = name };
        thread.Start();
        return thread;
    }

    static void Deadlock()
    {
        object fork = new Fork(), knife = new Knife();
        var mutex = new Mutex(true);
        Thread left = Start("left", () => Take(fork, knife));
        Start("right", () => Take(knife, fork));
        Start(null, () => mutex.WaitOne());
        Start(null, () => { lock (mutex) Monitor.Wait(mutex); });
        Task.Run(() => { }).Wait();
        left.Join();
    }

    static void Litter() { new Clumsy(); }

    static int Main(string[] arguments)
    {
        farewell = new Farewell();
        if (arguments[0] != "background")
            AppDomain.CurrentDomain.ProcessExit += (sender, details) => Console.WriteLine("exit");
        if (arguments.Length > 1)
            AppDomain.CurrentDomain.UnhandledException += (sender, details) =>
                Console.WriteLine("handler: " + ((Exception)details.ExceptionObject).Message + " " + details.IsTerminating);
        switch (arguments[0])
        {
        case "main": Fail(); break;
        case "thread": Start(null, Fail).Join(); break;
        case "pool": ThreadPool.QueueUserWorkItem(_ => Fail()); Thread.Sleep(2000); break;
        case "finalizer": Start(null, Litter).Join(); GC.Collect(); GC.WaitForPendingFinalizers(); break;
        case "exit": Start(null, () => Environment.Exit(3)).Join(); break;
        case "background":
            new Thread(() => { lock (Console.Out) for (;;) { } }) { IsBackground = true }.Start();
            Thread.Sleep(1);
            return 4;
        case "abort": Thread.CurrentThread.Abort(); break;
        case "deadlock": Deadlock(); break;
        case "sleep":
            DateTime start = DateTime.UtcNow;
            Thread.Sleep(TimeSpan.FromDays(20));
            Console.WriteLine((int)(DateTime.UtcNow - start).TotalSeconds);
            break;
        case "named": new Mutex(false, "only one"); break;
        }
        return 5;
    }
}
