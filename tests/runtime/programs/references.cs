// ref and out arguments, ref locals and ref returns, which must follow their object when it moves.
using System;

class Holder
{
    public long Padding;
    public int Value;
    public string Text;
}

static class References
{
    static int global;

    static void Swap<T>(ref T a, ref T b) { T held = a; a = b; b = held; }

    static void Divide(long n, long by, out long quotient, out long remainder)
    {
        quotient = n / by;
        remainder = n % by;
    }

    static int Aliased(ref int a, ref int b) { a = 1; b = 2; return a; }

    static int Bump(ref int n) => ++n;

    static ref int Largest(int[] items)
    {
        int best = 0;
        for (int i = 1; i < items.Length; i++) if (items[i] > items[best]) best = i;
        return ref items[best];
    }

    // The result is the only thing that keeps the object alive.
    static ref int Orphan() => ref new Holder { Value = 77 }.Value;

    static void AppendAfterMoving(ref string text)
    {
        GC.Collect();
        text += new string('!', 2);
        GC.Collect(0);
    }

    static void Main()
    {
        int local = 5;
        int[] items = { 3, 9, 4 };
        var holder = new Holder { Value = 8, Text = "held" };
        Swap(ref local, ref items[0]);
        Swap(ref holder.Value, ref global);
        Console.WriteLine(local + " " + items[0] + " " + holder.Value + " " + global);
        Divide(-(1L << 40), 1000, out holder.Padding, out long rest);
        Console.WriteLine(holder.Padding + " " + rest + " " + Aliased(ref local, ref local));
        Console.WriteLine(local + Bump(ref local) * 10 + local * 100 + local++ + local);

        Largest(items) = 0;
        ref int largest = ref Largest(items);
        ref int orphan = ref Orphan();
        AppendAfterMoving(ref holder.Text);
        largest += ++orphan;
        Console.WriteLine(string.Join(",", items) + " " + orphan + " " + holder.Text);

        decimal[] prices = { 1.5m, 2.5m };
        Swap(ref prices[0], ref prices[1]);
        Console.WriteLine(prices[0]);
    }
}
