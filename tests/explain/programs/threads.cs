using System.Threading;

class Program
{
    static int total;

    static void Work(int share)
    {
        total += share;
        Thread.Sleep(100);
    }

    static void Main()
    {
        var a = new Thread(() => Work(1));
        var b = new Thread(() => Work(10));
        a.Start();
        b.Start();
        a.Join();
        b.Join();
    }
}
