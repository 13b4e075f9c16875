// The order in which catch and finally blocks run, however control leaves a try.
using System;

class Resource : IDisposable
{
    readonly string name;
    public Resource(string name) { this.name = name; }
    public void Dispose() => Console.WriteLine("dispose " + name);
}

static class ExceptionFlow
{
    static void Say(object text) => Console.WriteLine(text);

    static int ReturnThroughFinally()
    {
        int value = 1;
        try
        {
            try { return value; }
            finally { Say("inner " + ++value); }
        }
        finally { Say("outer " + ++value); }
    }

    static void Descend(int depth)
    {
        using (new Resource("level " + depth))
        {
            if (depth == 0) throw new InvalidOperationException("bottom");
            try { Descend(depth - 1); }
            catch (ArgumentException) { Say("wrong handler"); }
        }
    }

    static void ThrowFromFinally()
    {
        try { throw new Exception("lost"); }
        finally { throw new Exception("replacement"); }
    }

    static void CatchInsideFinally()
    {
        try { throw new Exception("survivor"); }
        finally
        {
            try { Descend(0); }
            catch (Exception e) { Say("in finally: " + e.Message); }
        }
    }

    static void RethrowAfterAnother()
    {
        try { throw new Exception("first"); }
        catch (Exception)
        {
            try { throw new Exception("second"); }
            catch (Exception e) { Say(e.Message); }
            throw;
        }
        finally { Say("after rethrow"); }
    }

    static void Main()
    {
        Say(ReturnThroughFinally());
        for (int i = 0; i < 5; i++)
        {
            try
            {
                if (i == 0) continue;
                if (i == 1) throw new Exception("loop");
                if (i == 3) goto done;
            }
            catch { continue; }
            finally { Say("finally " + i); }
            Say("end of " + i);
        }
    done:
        foreach (Action test in new Action[] {
                     () => Descend(3), ThrowFromFinally, CatchInsideFinally, RethrowAfterAnother })
        {
            try { test(); }
            catch (Exception e) { Say("caught " + e.Message); }
        }
    }
}
