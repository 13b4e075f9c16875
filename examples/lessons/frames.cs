// A call writes a frame on its thread's stack,
// and the next call writes over it.
using System;
using System.Threading;

class Program
{
    static int Add(int a, int b)
    {
        int sum = a + b;
        return sum;
    }

    static int Times(int c, int d)
    {
        int product = c * d;
        return product;
    }

    static void Worker()
    {
        int mine = Add(5, 6);
        Console.WriteLine(mine);
    }

    static int Forever(int depth)
    {
        return Forever(depth + 1) + 1;
    }

    static void Main(string[] args)
    {
        int x = Add(1, 2);
        int y = Times(3, 4);

        Thread other = new Thread(Worker);
        other.Start();
        other.Join();

        if (args.Length > 0)
            Forever(0);
        Console.WriteLine(x + y);
    }
}
