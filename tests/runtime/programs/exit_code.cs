// Uses no class library beyond System.Object: the status is the number of the first failed check,
// or 42 when all hold.
class Shape
{
    public virtual int Area() { return 0; }
}

class Square : Shape
{
    readonly int side;
    public Square(int side) { this.side = side; }
    public override int Area() { return side * side; }
}

struct Pair
{
    public int Small;
    public long Large;
}

static class ExitCode
{
    static int counter;

    static int Fibonacci(int n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }

    static Pair Doubled(Pair pair)
    {
        pair.Small *= 2;
        pair.Large *= 2;
        return pair;
    }

    static int Main()
    {
        if (Fibonacci(10) != 55) return 2;

        var squares = new int[10];
        for (int i = 0; i < squares.Length; i++) squares[i] = i * i;
        foreach (int square in squares) counter += square;
        if (counter != 285) return 3;

        Shape shape = new Square(7);
        if (shape.Area() != 49) return 4;

        var pair = new Pair { Small = 3, Large = 1L << 40 };
        Pair twice = Doubled(pair);
        if (pair.Small != 3 || twice.Small != 6 || twice.Large != 1L << 41) return 5;

        object boxed = pair;
        if (((Pair)boxed).Large != pair.Large) return 6;

        double half = counter / 2.0;
        if ((int)half != 142) return 7;

        try { counter = 1; }
        finally { counter += 41; }
        return counter;
    }
}
