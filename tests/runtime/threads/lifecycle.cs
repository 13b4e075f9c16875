// A thread's states, from before it starts until after it ends, and what others can do to it.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

class Lifecycle
{
    [ThreadStatic] static int perThread;
    [ThreadStatic] static string label;
    static volatile bool flag;
    static int total;

    static void Say(object text) { Console.WriteLine(text); }

    static void Try(Action action)
    {
        try { action(); Say("no exception"); }
        catch (Exception e) { Say(e.GetType().Name); }
    }

    static Thread Start(ThreadStart body)
    {
        var thread = new Thread(body);
        thread.Start();
        return thread;
    }

    static void AwaitBlocked(Thread thread)
    {
        while ((thread.ThreadState & ThreadState.WaitSleepJoin) == 0) Thread.Sleep(1);
    }

    static void States()
    {
        var gate = new ManualResetEvent(false);
        var thread = new Thread(argument => { Say(Thread.CurrentThread.Name + argument); gate.WaitOne(); });
        thread.Name = "bowler ";
        thread.Priority = ThreadPriority.Highest;
        Say(thread.ThreadState + " " + thread.IsAlive + " " + thread.Priority + " " + thread.ManagedThreadId);
        Try(() => thread.Join());
        Try(() => thread.Name = "again");
        thread.IsBackground = true;
        thread.Start(7);
        AwaitBlocked(thread);
        Say(thread.ThreadState + " " + thread.IsAlive + " " + thread.Join(5) + " " + thread.Join(0));
        Try(() => thread.Start(8));
        gate.Set();
        thread.Join();
        Say(thread.ThreadState + " " + thread.IsAlive + " " + thread.Join(0));
        Try(() => Say(thread.IsBackground));
    }

    static void Interrupts()
    {
        var shared = new object();
        var never = new AutoResetEvent(false);
        Thread main = Thread.CurrentThread;
        Action[] waits = {
            () => Thread.Sleep(Timeout.Infinite),
            () => main.Join(),
            () => never.WaitOne(),
            () => { lock (never) { try { Monitor.Wait(never); } finally { Say(Monitor.IsEntered(never)); } } },
            () => { lock (shared) { } },
        };
        lock (shared)
            foreach (Action wait in waits)
            {
                Thread thread = Start(() => Try(wait));
                AwaitBlocked(thread);
                thread.Interrupt();
                thread.Join();
            }
        main.Interrupt();
        Try(() => Thread.Sleep(1000));
        Try(() => Thread.Sleep(1));
    }

    static void Aborts()
    {
        Thread spinner = Start(() => {
            try
            {
                try { for (flag = true; ; ) total++; }
                catch (ThreadAbortException e) { Say("caught " + e.ExceptionState); }
                total = -1;
            }
            finally { Thread.Sleep(2); Say("finally"); }
        });
        while (!flag) Thread.Yield();
        spinner.Abort("enough");
        spinner.Join();
        Say(spinner.IsAlive + " " + (total == -1));

        Thread survivor = Start(() => {
            try { Thread.Sleep(Timeout.Infinite); }
            catch (ThreadAbortException) { Thread.ResetAbort(); }
            Say("survived");
        });
        AwaitBlocked(survivor);
        survivor.Abort();
        survivor.Join();

        Start(() => {
            try { Thread.CurrentThread.Abort(); }
            finally { Say("aborting itself"); Thread.CurrentThread.Abort(); Say("not reached"); }
        }).Join();
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    static void AddSlowly()
    {
        int seen = total;
        Thread.Yield();
        total = seen + 1;
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    void Fail()
    {
        Say(Monitor.IsEntered(this));
        GC.Collect();
        throw new InvalidOperationException();
    }

    static void Locals()
    {
        total = 0;
        perThread = 5;
        label = "main";
        var local = new ThreadLocal<int>(() => 40, true);
        var threads = new Thread[3];
        for (int i = 0; i < threads.Length; i++)
            threads[i] = Start(() => {
                for (int n = 0; n < 50; n++) { AddSlowly(); perThread++; }
                local.Value += label == null ? perThread : 0;
            });
        foreach (Thread thread in threads) thread.Join();
        Say(total + " " + perThread + " " + label + " " + string.Join(",", local.Values));
        var self = new Lifecycle();
        Try(self.Fail);
        Say(Monitor.IsEntered(self) + " " + Monitor.IsEntered(typeof(Lifecycle)));
    }

    static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) + 1; }

    static void Main()
    {
        States();
        Interrupts();
        Aborts();
        Locals();
        var deep = new Thread(() => Say(Depth(100000)), 16 << 20);
        deep.Start();
        deep.Join();

        AppDomain domain = AppDomain.CurrentDomain;
        domain.SetData("lane", 12);
        Say(domain.GetData("lane") + " " + (domain.GetData("pin") == null) + " " + domain.FriendlyName);
        Say(domain.Id + " " + domain.IsDefaultAppDomain() + " " + Thread.CurrentContext.ContextID);
        domain.ProcessExit += (sender, details) => Say("exit");
        Start(() => { Thread.Sleep(30); Say("after Main"); });
        new Thread(() => { Thread.Sleep(60000); Say("never"); }) { IsBackground = true }.Start();
    }
}
